#include "table/column.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "table/time.hpp"

namespace thalweg::table {
namespace {

template <class Cell>
void keep_cells(std::vector<Cell>& cells, std::span<const RowIndex> rows) {
  std::erase_if(cells,
                [&](const Cell& cell) { return !std::ranges::binary_search(rows, cell.row); });
  for (Cell& cell : cells) cell.row = std::ranges::lower_bound(rows, cell.row) - rows.begin();
}

}  // namespace

Measurement Column::get_measurement(RowIndex row) const {
  if (!std::isnan(values[row])) return Measurement::exactly(values[row]);
  const auto cell = std::ranges::lower_bound(censored, row, {}, &CensoredCell::row);
  return cell != censored.end() && cell->row == row ? cell->interval : Measurement{};
}

std::string Column::format_cell(RowIndex row) const {
  const Measurement cell = get_measurement(row);
  if (cell.is_missing()) {
    const auto unreadable_cell =
        std::ranges::lower_bound(unreadable, row, {}, &UnreadableCell::row);
    return unreadable_cell != unreadable.end() && unreadable_cell->row == row
               ? unreadable_cell->text
               : "";
  }
  if (type == ColumnType::time) return format_time_compact(cell.low);
  if (type != ColumnType::number) return labels[static_cast<std::size_t>(cell.low)];
  if (cell.is_detected()) return fmt::format("{}", cell.low);
  if (std::isnan(cell.limit())) return "ND";
  return fmt::format("{}{}", cell.is_above_limit() ? '>' : '<', cell.limit());
}

void Column::push_back(Measurement cell) {
  if (cell.is_censored()) censored.push_back({static_cast<RowIndex>(values.size()), cell});
  values.push_back(cell.is_detected() ? cell.low : missing_value);
}

RawColumnStats Column::compute_stats() const {
  RawColumnStats stats{.censored_count = censored.size()};
  for (const double value : values) {
    if (std::isnan(value)) continue;
    ++stats.detected_count;
    stats.sum += value;
  }
  return stats;
}

void Column::keep_rows(std::span<const RowIndex> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = values[rows[i]];
  values.resize(rows.size());
  keep_cells(censored, rows);
  keep_cells(unreadable, rows);
  for (Column& source : sources) source.keep_rows(rows);
}

}  // namespace thalweg::table
