#pragma once

#include <string_view>

#include "io/cell_grid.hpp"

namespace thalweg::io {

// Returns whether `cell` is a date, with or without a year.
bool is_date_cell(std::string_view cell);

// Returns an empty grid to hold the transpose of `grid`. Its source and notes explain its row
// numbers.
CellGrid make_transposed_grid(const CellGrid& grid);

// Returns the transpose of `grid`, without its leading title rows.
CellGrid transpose_grid(const CellGrid& grid);

// If the first column lists distinct parameters, the other columns are samples provided that a row
// has their dates. Without dates they may also be statistics or limits.
enum class Orientation { sample_per_row, sample_per_column, ambiguous };
Orientation detect_orientation(const CellGrid& grid);

// Throws the InputError for `Orientation::ambiguous`.
[[noreturn]] void throw_ambiguous_orientation(const CellGrid& grid);

}  // namespace thalweg::io
