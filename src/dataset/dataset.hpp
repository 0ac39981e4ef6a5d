#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "dataset/columns.hpp"
#include "dataset/external_test_set.hpp"
#include "dataset/options.hpp"
#include "dataset/temporal/temporal_features.hpp"
#include "table/groups.hpp"

namespace thalweg::dataset {

// A study's loaded table and selected rows, with the station and time of each row.
class Dataset {
 public:
  // Appends to `notes` a diagnostic for each exclusion.
  Dataset(const DatasetOptions& options, std::vector<Diagnostic>& notes);
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;

  // Throws InputError if `column` has an unparsable or too large cell, or an external test set
  // lacks it.
  void require_usable(const table::Column& column) const;
  // Returns the columns named in `lists`. "station" alone selects all `station_columns`.
  Columns find_group_columns(std::span<const std::string> lists) const;
  // Returns the columns that were read or joined, rather than derived or lagged.
  Columns get_source_columns() const;
  // Returns the station index of `row`. Rows with no station get a separate index for each external
  // test set.
  std::size_t get_station_index(RowIndex row) const;

  table::Table table;               // The rows of external test files are appended at the end.
  std::size_t input_row_count = 0;  // Excludes the rows of external test files.
  TemporalFeatureBuilder temporal_features;
  Columns station_columns;
  bool is_station_inferred = false;  // From how a column groups the rows, not from its header.
  table::RowGroups stations;
  const table::Column* time = nullptr;  // Also null if too few rows have distinct times.
  // The rows to split. These and each external test set's are in time order.
  std::vector<RowIndex> rows;
  std::vector<ExternalTestSet> external_tests;

 private:
  std::vector<std::string> find_station_headers(const DatasetOptions& options,
                                                std::vector<Diagnostic>& notes);
  void add_columns(const DatasetOptions& options, const std::vector<std::string>& station_headers);
  void apply_row_filters(const DatasetOptions& options, std::vector<Diagnostic>& notes);
  void remove_duplicate_rows(std::vector<Diagnostic>& notes);
  void sort_rows_by_time(std::vector<Diagnostic>& notes);

  // 1-based; 0 for a row in no external test set.
  std::vector<std::uint16_t> external_test_by_row_;
  mutable std::set<const table::Column*> validated_columns_;
};

}  // namespace thalweg::dataset
