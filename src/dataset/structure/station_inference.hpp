#pragma once

#include "dataset/columns.hpp"

namespace thalweg::dataset {

// Returns the column of `table` that groups its first `row_count` rows as stations do, or null. Its
// groups must differ in some measurement, and must not be determined by the calendar. They must
// also have unique coordinates, be sampled round-robin or concurrently, or differ very strongly.
// None of `excluded` is returned.
const table::Column* infer_station_column(const table::Table& table, std::size_t row_count,
                                          const Columns& excluded);

}  // namespace thalweg::dataset
