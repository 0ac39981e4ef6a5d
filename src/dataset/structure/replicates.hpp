// Replicates are rows that measure the same sample. Training on one and testing on another leaks
// the target.
#pragma once

#include "dataset/dataset.hpp"

namespace thalweg::dataset {

// Returns, for each table row, the first row among its replicates, which may be itself. Returns an
// empty vector if `dataset.rows` has no replicates. Rows are replicates if they share an
// identifier, or a time and a station, and such rows are similar; or if they are far closer to each
// other than to any other row.
std::vector<RowIndex> find_replicates(const Dataset& dataset);

}  // namespace thalweg::dataset
