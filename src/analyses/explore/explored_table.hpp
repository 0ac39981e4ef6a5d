// Selects a table's rows and columns as a study does, and runs the exploratory analysis on them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyses/explore/exploration.hpp"
#include "analyses/explore/options.hpp"
#include "analyses/study/result.hpp"
#include "base/diagnostic.hpp"
#include "table/groups.hpp"

namespace thalweg::explore {

struct ExploredTable {
  static constexpr std::size_t max_colour_count = 7;

  Exploration exploration;
  std::string source, checksum;
  std::size_t input_row_count;
  std::vector<Diagnostic> notes;
  std::vector<study::ExcludedColumn> excluded_columns;
  std::vector<std::uint32_t> file_rows;  // One per sample.
  table::RowGroups stations, colours;    // Indexed by sample, not by table row.
  std::string coloured_by;
  std::vector<std::uint32_t> pair_plot_indices;  // The compared variables named by --pairs.
};

ExploredTable explore_table(const ExploreOptions& options);

}  // namespace thalweg::explore
