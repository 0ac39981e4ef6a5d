// Detects gross errors. A gross error is many times larger or smaller than the neighbouring
// samples, lies far beyond its column's tail, and has no counterpart in other columns or adjacent
// samples. A misplaced decimal point is a gross error; a flood is not, since it affects other
// columns too.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "table/table.hpp"

namespace thalweg::water {

struct GrossError {
  RowIndex row;
  const table::Column* column;
  double typical_value;  // The median of the neighbouring samples.
};

// Each of `series` holds one station's rows in time order. Only measurement columns of numbers are
// examined. The result is ordered by row.
std::vector<GrossError> find_gross_errors(std::span<const table::Column* const> columns,
                                          std::span<const std::vector<RowIndex>> series);

// Returns the gross errors in all of `table`, with series formed from its station and time columns.
std::vector<GrossError> find_gross_errors(const table::Table& table);

// Returns a message such as `river.csv, row 214, column "COD": 796 is 101 times higher than the
// samples around it (about 7.9)`.
std::string describe_gross_error(const table::Table& table, const GrossError& error);

}  // namespace thalweg::water
