// Converts columns in memory to the CellGrid that their CSV file would give, so that both are read
// by the same rules.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "io/cell_grid.hpp"

namespace thalweg::io {

// Appends the cells of one column, from the top.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(std::size_t row_count) : row_count_(row_count) {}

  // An empty `cell` is a missing value. Throws InputError if the column exceeds the size limit.
  void append(std::string_view cell) {
    if (next_row_++ == sample_row_count) reserve_remaining_rows();
    cell = trim_cell(cell);
    if (cell.empty()) return;
    byte_count_ += cell.size();
    if (byte_count_ > max_input_file_bytes) throw_too_large();
    cells_.set_cell(next_row_ - 1, cell);
  }
  void append_numbers(std::span<const double> values);

  StringColumn release() { return std::move(cells_); }

 private:
  static constexpr std::size_t sample_row_count = 1024;

  void reserve_remaining_rows();
  [[noreturn]] static void throw_too_large();

  StringColumn cells_;
  std::size_t row_count_, next_row_ = 0, byte_count_ = 0;
};

// Calls `append_cells(column_index, builder)` for each column in parallel. It must append
// `row_count` cells, including the header. Throws InputError if a cell is not UTF-8 text.
CellGrid build_grid(std::size_t row_count, std::size_t column_count,
                    const std::function<void(std::size_t, ColumnBuilder&)>& append_cells);

// Returns the CSV text that is read as `grid`, with the same row numbers.
std::string format_grid_csv(const CellGrid& grid);

}  // namespace thalweg::io
