#pragma once

#include <vector>

#include "io/cell_grid.hpp"
#include "io/layout/header.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Compares the width of each row of a text file with its header. Notes short rows, and removes a
// truncated last row. Throws InputError for a long row, unless all rows are equally long and the
// names still fit their columns. If the names fit one column to the right, shifts them.
void check_row_widths(const CellGrid& grid, const HeaderRows& header, std::vector<RowIndex>& body,
                      TextTable& sheet);

}  // namespace thalweg::io
