#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/limits.hpp"

namespace thalweg::io {

// A range of merged cells: its first column, and its first and last file rows.
struct MergedRange {
  std::size_t column;
  std::uint32_t first_row, last_row;
};

// Accumulates the sheets of a workbook in any format, in reading order.
struct Workbook {
  std::string source;
  DecompressionBudget& budget;
  std::vector<CellGrid> sheets;
  std::vector<MergedRange> merges;  // In the current sheet.

  CellGrid& open_sheet(std::string_view name);
  // Copies the text of each merged range, which is stored once, to all its rows.
  void close_sheet();
};

// Returns the bytes that `grid` uses for empty cells.
std::size_t compute_empty_cell_bytes(const CellGrid& grid);

}  // namespace thalweg::io
