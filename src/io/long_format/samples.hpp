#pragma once

#include <span>
#include <vector>

#include "table/column.hpp"

namespace thalweg::io {

// A partition of rows into groups, numbered in the order of their first rows.
struct RowGrouping {
  std::vector<RowIndex> group_by_row;
  std::size_t count = 1;

  explicit RowGrouping(std::size_t row_count) : group_by_row(row_count) {}

  // Returns a finer partition, in which rows also have equal values of `column` or `keys`.
  RowGrouping refine(const table::Column& column) const;
  RowGrouping refine(std::span<const double> keys) const;
  std::vector<RowIndex> get_first_rows() const;
};

// Returns `samples` refined by each of `columns` that identifies the sample, such as a lake name.
// Such a column separates more results of the same series than it adds samples. A result ID or a
// method does the opposite.
RowGrouping refine_by_sample_columns(RowGrouping samples, std::span<const table::Column> columns,
                                     std::span<const double> series_by_row);

}  // namespace thalweg::io
