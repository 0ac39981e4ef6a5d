// Layouts in which each series has its own times, and the series are joined on time.
#pragma once

#include <span>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// A historian's export may have a time column for each tag. Returns a sheet for each such group of
// fields, or else the sheet itself. The headers need not be unique yet.
std::vector<TextTable> split_at_time_columns(TextTable sheet);

// Names the value fields after `parameter`, the sheet's name. If several value columns name no
// parameter, they are stations, and are unpivoted into rows.
void name_values_after_sheet(TextTable& sheet, const std::string& parameter);

// If the titles in the field "block" name parameters, converts `sheet` to one result per row.
void name_values_after_blocks(TextTable& sheet);

}  // namespace thalweg::io
