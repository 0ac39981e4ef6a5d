// Formats that a Dialect cannot describe: the comments and sections of USGS RDB files, and NERRS
// flags.
#pragma once

#include <optional>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Returns one grid per header. An RDB file with several sites has a header for each.
std::vector<CellGrid> split_rdb(CellGrid grid);

// In a USGS table, names the parameter fields from the header comments, and applies the remark
// codes.
void apply_usgs_legend(TextTable& sheet);

// Returns the rows of a USGS table that are water samples, or nullopt if no row is excluded. Adds
// notes on the excluded rows.
std::optional<std::vector<RowIndex>> find_usgs_water_rows(TextTable& sheet);

// Rewrites each flag column of a NERRS export as a column of ordinary qualifiers.
void convert_nerrs_flags(TextTable& sheet);

}  // namespace thalweg::io
