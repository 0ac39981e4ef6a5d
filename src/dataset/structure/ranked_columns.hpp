#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dataset/columns.hpp"

namespace thalweg::dataset {

// Returns the rank of each of `rows` in `column`, scaled to lie between 0 and 1; NaN if missing.
// A non-detect ranks as 0, and a category by its normalized label.
std::vector<double> compute_scaled_ranks(const table::Column& column,
                                         std::span<const RowIndex> rows);

// Returns the scaled ranks of up to 30 non-constant numeric measurement columns. The selection does
// not depend on the order of `columns`.
std::vector<std::vector<double>> rank_measurements(Columns columns, std::span<const RowIndex> rows);

// Returns the intraclass correlation of `values` by one-way analysis of variance: the fraction of
// their variance that lies between groups. NaN values are skipped. It is 0 unless the F statistic
// is clearly above what chance gives.
double compute_intraclass_correlation(std::span<const double> values,
                                      std::span<const std::uint32_t> group_indices);

}  // namespace thalweg::dataset
