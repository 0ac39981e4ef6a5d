// A block is one of several vertically stacked tables in a sheet, each with its own header.
#pragma once

#include <span>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/cell_grid.hpp"
#include "io/layout/header.hpp"
#include "io/options.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Splits `grid` wherever a different header begins. Returns the largest block, or the one at
// --header-row, and the blocks that share most of its columns. Adds a note on the others.
std::vector<CellGrid> split_blocks(CellGrid grid, const ReadOptions& options,
                                   std::vector<Diagnostic>& notes);

// If title rows divide the body, with or without a repeated header, returns a field with the title
// of each grid row.
std::optional<Field> read_block_titles(const CellGrid& grid, const HeaderRows& header,
                                       std::span<const RowIndex> body);

}  // namespace thalweg::io
