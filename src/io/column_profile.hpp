#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Summary statistics and quality warnings of one column.
struct ColumnProfile {
  std::string_view kind, role;
  std::size_t filled_count;     // Cells with a value, censored or not.
  double min_value, max_value;  // Of the detected values or times; NaN if there are none.
  std::string parameter;        // The catalogue symbol, or empty.
  std::vector<Diagnostic> warnings;
};

std::vector<ColumnProfile> compute_column_profiles(const table::Table& table);

}  // namespace thalweg::io
