#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/cell_grid.hpp"
#include "io/options.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Finds the header and body of `grid`, and throws InputError if either is absent. Returns one
// table, or one for each series that has its own time column.
std::vector<TextTable> detect_layout(CellGrid grid, const ReadOptions& options);

// Returns the worksheets or zip members to read: those that --sheet names, or those named after
// parameters, or else the first with data and any others with the same columns. Adds a note on the
// skipped grids.
std::vector<CellGrid> select_grids(std::vector<CellGrid> grids, const ReadOptions& options,
                                   std::vector<Diagnostic>& notes);

// Returns whether there are several `grids`, each holding the parameter that it is named after.
bool is_sheet_per_parameter(std::span<const CellGrid> grids, const ReadOptions& options);
// Returns the grid's name, without a file's directory and extension.
std::string get_sheet_title(const CellGrid& grid);

// Returns the fraction of sampled `cells` that name a parameter in the catalogue.
double compute_parameter_name_fraction(const StringColumn& cells);

}  // namespace thalweg::io
