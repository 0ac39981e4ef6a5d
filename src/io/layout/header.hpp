// Finds the header: the rows that name the columns, between the preamble and the body.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Indices into the grid's rows. Names are in [first, names_end), and the body begins at `end`.
struct HeaderRows {
  std::size_t first, names_end, end;
  std::optional<std::size_t> units_row;
};

// Returns the header's rows. `file_row` is the value of --header-row, if given.
HeaderRows find_header(const CellGrid& grid, std::optional<int> file_row);

// Returns one field per grid column, with a header and no cells. Headers may be empty or repeated.
std::vector<Field> make_header_fields(const CellGrid& grid, const HeaderRows& header);

class HeaderDetector;
bool is_units_row(const CellGrid& grid, std::size_t row, const HeaderDetector& detector);

// Returns whether `row` is the format row, such as "5s 15s 20d", that follows an RDB file's header.
bool is_format_row(const CellGrid& grid, std::size_t row);

}  // namespace thalweg::io
