#include "io/formats/workbook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/sequence.hpp"
#include "water/header_parser.hpp"

namespace thalweg::io {
namespace {

// Sets `source_rows` of each empty row in `merge` to the range's top row.
void fill_merged_range(const MergedRange& merge, CellGrid& grid, std::vector<RowIndex>& source_rows,
                       DecompressionBudget& budget) {
  const auto top = std::ranges::lower_bound(grid.row_info, merge.first_row, {}, &RowInfo::file_row);
  const StringColumn& cells = grid.columns[merge.column];
  const RowIndex top_row = top - grid.row_info.begin();
  if (cells[top_row].empty() || top->file_row != merge.first_row) return;
  for (RowIndex row = top_row + 1; row < grid.row_count(); ++row) {
    if (grid.row_info[row].file_row > merge.last_row || source_rows[row] != row ||
        !cells[row].empty())
      break;
    budget.consume(cells[top_row].size());
    source_rows[row] = top_row;
    ++grid.row_info[row].filled_count;
  }
}

}  // namespace

CellGrid& Workbook::open_sheet(std::string_view name) {
  check_count(source, sheets.size() + 1, max_sheet_count, "sheets");
  const std::string title = water::truncate_utf8(name);
  return sheets.emplace_back(CellGrid{.source = fmt::format("{}, sheet \"{}\"", source, title),
                                      .name = title,
                                      .is_workbook = true});
}

void Workbook::close_sheet() {
  CellGrid& grid = sheets.back();
  std::ranges::sort(merges, {}, &MergedRange::first_row);
  std::map<std::size_t, std::vector<RowIndex>> source_rows;  // By column: each row's source row.
  for (const MergedRange& merge : merges) {
    if (merge.column >= grid.columns.size() || merge.last_row <= merge.first_row) continue;
    if (!source_rows.contains(merge.column)) {
      budget.consume(sizeof(RowIndex) * grid.row_count());
      source_rows[merge.column] = make_indices(grid.row_count());
    }
    fill_merged_range(merge, grid, source_rows[merge.column], budget);
  }
  for (const auto& [column, rows] : source_rows)
    grid.columns[column] = grid.columns[column].gather(rows);
  merges.clear();
  budget.consume(compute_empty_cell_bytes(grid));
}

std::size_t compute_empty_cell_bytes(const CellGrid& grid) {
  std::size_t empty_count = 0;
  for (const StringColumn& column : grid.columns) empty_count += column.size();
  for (const RowInfo& line : grid.row_info) empty_count -= line.filled_count;
  return sizeof(RowIndex) * empty_count + sizeof(StringColumn) * grid.columns.size();
}

}  // namespace thalweg::io
