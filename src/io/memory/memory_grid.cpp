#include "io/memory/memory_grid.hpp"

#include <algorithm>

#include "base/csv_writer.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "io/formats/formats.hpp"
#include "io/limits.hpp"
#include "io/memory/cell_text.hpp"

namespace thalweg::io {
namespace {

constexpr std::size_t grid_block_row_count = 4096;

void set_row_info(CellGrid& grid, std::size_t row_count) {
  const auto width = static_cast<std::uint32_t>(grid.columns.size());
  grid.row_info.resize(row_count);
  parallel_for_blocks(row_count, grid_block_row_count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row)
      grid.row_info[row] = {.file_row = static_cast<std::uint32_t>(row + 1), .width = width};
    for (const StringColumn& cells : grid.columns) {
      for (std::size_t row = begin; row < end; ++row)
        grid.row_info[row].filled_count += !cells[row].empty();
    }
  });
}

// A CellGrid stores neither empty rows nor trailing empty columns.
void remove_empty_rows_and_columns(CellGrid& grid) {
  while (!grid.columns.empty() && grid.columns.back().size() == 0) grid.columns.pop_back();
  if (!std::ranges::contains(grid.row_info, 0U, &RowInfo::filled_count)) return;
  std::vector<RowIndex> rows;
  for (RowIndex row = 0; row < grid.row_count(); ++row) {
    if (grid.row_info[row].filled_count > 0) rows.push_back(row);
  }
  grid = grid.gather_rows(rows);
}

// Quotes a cell that has any separator that the reader can detect. CsvWriter::write_text is not
// used, because its apostrophe before "=" or "-" would change the data.
void write_verbatim_cell(CsvWriter& writer, std::string_view cell, bool is_only_column) {
  const bool needs_quotes = std::ranges::any_of(cell, [&](char c) {
    return c == ',' || c == '"' || c == ';' || c == '|' || (c >= '\t' && c <= '\r') ||
           (c == ' ' && is_only_column);
  });
  if (!needs_quotes) {
    writer.write_raw_cells(cell);
    return;
  }
  std::string quoted = "\"";
  for (const char character : cell) quoted.append(character == '"' ? 2 : 1, character);
  writer.write_raw_cells(quoted += '"');
}

}  // namespace

void ColumnBuilder::append_numbers(std::span<const double> values) {
  const bool is_integer_column = std::ranges::all_of(values, is_integer_or_nan);
  CellBuffer buffer;
  for (const double value : values) append(format_float_cell(value, is_integer_column, buffer));
}

void ColumnBuilder::reserve_remaining_rows() {
  const double factor = 1.1 * static_cast<double>(row_count_) / sample_row_count;
  if (factor * static_cast<double>(byte_count_) < max_input_file_bytes)
    cells_.reserve_scaled(factor);
}

void ColumnBuilder::throw_too_large() {
  throw_input_error("A column has more than the limit of {} MB of text. Pass fewer rows.",
                    max_input_file_bytes >> 20);
}

CellGrid build_grid(std::size_t row_count, std::size_t column_count,
                    const std::function<void(std::size_t, ColumnBuilder&)>& append_cells) {
  check_shape("The table", row_count, column_count);
  CellGrid grid{.columns = std::vector<StringColumn>(column_count)};
  parallel_for_if_large(column_count, row_count * column_count, [&](std::size_t i) {
    ColumnBuilder builder(row_count);
    append_cells(i, builder);
    grid.columns[i] = builder.release();
    if (find_invalid_utf8(grid.columns[i].concatenated_text()))
      throw_input_error("Column {} has a NUL byte or invalid UTF-8. Pass UTF-8 text.", i + 1);
  });
  set_row_info(grid, row_count);
  remove_empty_rows_and_columns(grid);
  return grid;
}

std::string format_grid_csv(const CellGrid& grid) {
  CsvWriter csv;
  csv.write_rows(grid.row_count(), grid_block_row_count, [&](CsvWriter& writer, std::size_t row) {
    const RowInfo& info = grid.row_info[row];
    const std::uint32_t previous_file_row = row == 0 ? 0 : grid.row_info[row - 1].file_row;
    for (std::uint32_t file_row = previous_file_row + 1; file_row <= info.file_row; ++file_row) {
      for (std::size_t i = 0; i < info.width; ++i) {
        const bool has_cell = file_row == info.file_row && i < grid.columns.size();
        write_verbatim_cell(writer, has_cell ? grid.columns[i][row] : "", info.width == 1);
      }
      writer.end_row();
    }
  });
  return csv.release();
}

}  // namespace thalweg::io
