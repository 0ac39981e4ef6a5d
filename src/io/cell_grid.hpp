// The unparsed cells of one text file or worksheet, before layout detection. Empty rows are not
// stored.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "io/string_column.hpp"

namespace thalweg::io {

std::string_view trim_unicode_spaces(std::string_view cell);

// Like `trim_unicode_spaces`, with a fast path for a cell that needs no trimming.
[[gnu::always_inline]] inline std::string_view trim_cell(std::string_view cell) {
  // Non-ASCII bytes are negative as signed chars, so they also take the slow path.
  const bool is_trimmed = cell.empty() || (static_cast<signed char>(cell.front()) > ' ' &&
                                           static_cast<signed char>(cell.back()) > ' ');
  return is_trimmed ? cell : trim_unicode_spaces(cell);
}

struct RowInfo {
  std::uint32_t file_row;  // 1-based, as in a spreadsheet.
  std::uint32_t filled_count = 0;
  std::uint32_t width = 0;  // In a text file, the cell count including empty cells.
};

struct CellGrid {
  std::string source;        // For messages: `river.xlsx, sheet "2021"`.
  std::string name;          // The worksheet name, or the zip member name.
  bool is_workbook = false;  // Stored numbers use a decimal point in every locale.
  bool lacks_final_newline = false;
  bool has_only_records = false;  // The first row is the header, and all others are data.
  bool is_block = false;          // One of several tables in the same worksheet.
  std::vector<StringColumn> columns;
  std::vector<RowInfo> row_info;
  std::vector<Diagnostic> notes;

  std::size_t row_count() const { return row_info.size(); }
  // Returns the first non-empty cell of `row`.
  std::string_view get_first_cell(std::size_t row) const;

  // Cells must be set in row-major order. Throws InputError otherwise, or if the grid exceeds the
  // size limits.
  [[gnu::always_inline]] void set_cell(std::uint32_t file_row, std::size_t column,
                                       std::string_view cell) {
    cell = trim_cell(cell);
    if (cell.empty()) return;
    if (row_info.empty() || row_info.back().file_row != file_row || column >= columns.size() ||
        columns[column].size() == row_count()) {
      extend_to(file_row, column);
    }
    columns[column].set_cell(row_count() - 1, cell);
    ++row_info.back().filled_count;
  }

  // Appends the rows of `other`, adding `row_offset` to their `file_row`.
  void append(const CellGrid& other, std::uint32_t row_offset);
  CellGrid gather_rows(std::span<const RowIndex> rows) const;

 private:
  void extend_to(std::uint32_t file_row, std::size_t column);
};

}  // namespace thalweg::io
