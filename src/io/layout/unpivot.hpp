// Unpivots layouts whose headers hold data: a period or a station for each column.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/layout/header.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Replaces the fields that have a non-empty entry in `keys` with a field `key_header` and one field
// for each of their distinct headers. Each row becomes one row for each key that has a value in it.
void unpivot_fields(TextTable& sheet, std::span<const std::string> keys,
                    const std::string& key_header);

// Unpivots a sheet with one column per date, year or month into the fields "date" or "month", and
// "value".
void unpivot_period_columns(TextTable& sheet);

// A header of two rows, in either order: one of periods, and one of names that recur in each.
struct PeriodHeader {
  HeaderRows header;
  std::vector<Field> fields;         // Named without their periods, and with no cells.
  std::vector<std::string> periods;  // For each column. Empty where it applies to every period.
  std::string period_header;         // "date" or "month".
};
std::optional<PeriodHeader> find_period_header(const CellGrid& grid, std::optional<int> file_row);

}  // namespace thalweg::io
