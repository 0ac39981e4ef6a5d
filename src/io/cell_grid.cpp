#include "io/cell_grid.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "io/limits.hpp"

namespace thalweg::io {

std::string_view CellGrid::get_first_cell(std::size_t row) const {
  for (const StringColumn& column : columns) {
    if (!column[row].empty()) return column[row];
  }
  return {};
}

std::string_view trim_unicode_spaces(std::string_view cell) {
  // Text pasted from the web has no-break spaces, and concatenated files have byte-order marks.
  for (const std::string_view space : {"\u00a0", "\u3000", "\u200b", "\ufeff"}) {
    while ((cell = trim(cell)).starts_with(space)) cell.remove_prefix(space.size());
    while ((cell = trim(cell)).ends_with(space)) cell.remove_suffix(space.size());
  }
  return cell;
}

void CellGrid::extend_to(std::uint32_t file_row, std::size_t column) {
  if (row_info.empty() || row_info.back().file_row < file_row) row_info.push_back({file_row});
  check_shape(source, row_count(), std::max(column + 1, columns.size()));
  if (column >= columns.size()) columns.resize(column + 1);
  if (row_info.back().file_row != file_row || columns[column].size() == row_count()) {
    throw_input_error("{}, row {}: its cells are out of order. Open the file and save it again.",
                      source, file_row);
  }
}

void CellGrid::append(const CellGrid& other, std::uint32_t row_offset) {
  columns.resize(std::max(columns.size(), other.columns.size()));
  check_shape(source, row_count() + other.row_count(), columns.size());
  for (std::size_t i = 0; i < other.columns.size(); ++i)
    columns[i].set_cell(row_count(), other.columns[i]);
  for (RowInfo info : other.row_info) {
    info.file_row += row_offset;
    row_info.push_back(info);
  }
}

CellGrid CellGrid::gather_rows(std::span<const RowIndex> rows) const {
  CellGrid subset{.source = source, .name = name, .is_workbook = is_workbook};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    StringColumn cells = columns[i].gather(rows);
    if (cells.size() == 0) continue;
    subset.columns.resize(i);
    subset.columns.push_back(std::move(cells));
  }
  for (const RowIndex row : rows) subset.row_info.push_back(row_info[row]);
  return subset;
}

}  // namespace thalweg::io
