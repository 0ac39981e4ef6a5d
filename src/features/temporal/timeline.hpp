// Aligns samples by time with a joined table of readings, which may be the sample table itself.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "features/preprocess/temporal_feature_spec.hpp"
#include "io/options.hpp"
#include "table/table.hpp"

namespace thalweg::features {

// The time, in whole seconds, and the station index of each row of a table.
struct Timeline {
  std::vector<double> times;
  std::vector<std::uint32_t> stations;

  // Throws InputError if `table` has no times. `file_starts` gives the first row of each further
  // file; different files get distinct station indices.
  static Timeline from_table(const table::Table& table,
                             std::span<const std::string> station_headers,
                             std::span<const RowIndex> file_starts = {});

  bool has_only_dates() const;
  void shift(double seconds);
};

// The keys of an as-of join: the timelines of both tables, with common station indices.
struct AsOfJoin {
  // Infers `rule` if `stored_rule` is null. Throws InputError if `joined_table` has several
  // stations and they cannot be matched to those of `sample_table`.
  AsOfJoin(const table::Table& sample_table, const table::Table& joined_table,
           std::span<const std::string> station_headers, const JoinRule* stored_rule = nullptr);

  Timeline sample_timeline, joined_timeline;
  JoinRule rule;
};

// Reads a table to be joined, ignoring the `options` that describe the sample file's layout.
table::Table read_joined_table(const std::string& path, io::ReadOptions options);

}  // namespace thalweg::features
