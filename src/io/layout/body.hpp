#pragma once

#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/cell_grid.hpp"
#include "io/layout/header.hpp"

namespace thalweg::io {

// Returns true for labels such as "Mean", "Max" and "LOQ".
bool is_summary_label(std::string_view cell);

// Returns whether `row` has only one text cell, or a label with a colon and its value: "Station:",
// "12".
bool is_title_row(const CellGrid& grid, std::size_t row);

// Returns the data rows below `header`, omitting comments, summaries and repeated headers. Adds
// notes on the omitted rows.
std::vector<RowIndex> find_body_rows(const CellGrid& grid, const HeaderRows& header,
                                     std::vector<Diagnostic>& notes);

}  // namespace thalweg::io
