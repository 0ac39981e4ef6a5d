#include "document/workbook/sheet.hpp"

#include <cmath>

#include "table/time.hpp"

namespace thalweg::document {

Sheet& Sheet::begin_row(bool is_bold) {
  is_full_ = rows.size() == max_rows;
  is_truncated |= is_full_;
  if (!is_full_) rows.push_back({{}, is_bold});
  return *this;
}

Sheet& Sheet::add_cell(std::string_view column, bool is_blank, decltype(Cell::content) content) {
  auto entry = column_indices_.find(column);
  if (entry == column_indices_.end() && columns.size() == max_columns) {
    is_truncated = true;
    return *this;
  }
  if (entry == column_indices_.end()) {
    entry = column_indices_.emplace(column, columns.size()).first;
    columns.emplace_back(column);
  }
  if (!is_blank && !is_full_) rows.back().cells.push_back({entry->second, std::move(content)});
  return *this;
}

Sheet& Sheet::add_text(std::string_view column, std::string_view text) {
  return add_cell(column, text.empty(), std::string(text));
}

Sheet& Sheet::add_number(std::string_view column, double value, int decimals) {
  return add_cell(column, !std::isfinite(value), Number{value, decimals});
}

Sheet& Sheet::add_time(std::string_view column, double seconds) {
  // Excel's calendar starts in 1900 and wrongly treats it as a leap year, so earlier times are
  // written as text.
  constexpr double march_1900 = -2'203'891'200;
  if (seconds < march_1900) return add_text(column, table::format_time_compact(seconds));
  return add_cell(column, std::isnan(seconds), Time{seconds});
}

Sheet& Sheet::freeze() {
  if (frozen_column_count == 0) frozen_column_count = columns.size();
  return *this;
}

}  // namespace thalweg::document
