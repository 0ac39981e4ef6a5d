// A certificate is a laboratory report with one row per parameter and one column per sample. Its
// heading row labels columns of units, methods or limits. The rows above it describe the samples.
#pragma once

#include <optional>

#include "io/cell_grid.hpp"
#include "io/options.hpp"

namespace thalweg::io {

// Returns a grid with one row per sample, or nullopt if `grid` is not a certificate. Throws
// InputError if no row has the sample dates and `options.transpose` is not set.
std::optional<CellGrid> transpose_certificate(const CellGrid& grid, const ReadOptions& options);

}  // namespace thalweg::io
