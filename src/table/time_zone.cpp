#include "table/time_zone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::table {

std::optional<double> parse_utc_offset(std::string_view text) {
  constexpr int max_hours = 14;
  if (text == "Z" || text == "UTC" || text == "GMT") return 0;
  if (text.starts_with("UTC") || text.starts_with("GMT")) text = trim(text.substr(3));
  if (!text.starts_with('+') && !text.starts_with('-')) return {};
  int number = 0, digit_count = 0;
  for (const char character : text.substr(1)) {
    if (character == ':' && digit_count > 0) continue;
    if (character < '0' || character > '9' || ++digit_count > 4) return {};
    number = 10 * number + (character - '0');
  }
  if (digit_count <= 2) number *= 100;
  if (digit_count == 0 || number / 100 > max_hours || number % 100 > 59) return {};
  const int minutes = number / 100 * 60 + number % 100;
  return 60 * (text[0] == '-' ? -minutes : minutes);
}

std::string format_utc_offset(double utc_offset) {
  const long minutes = std::lround(std::abs(utc_offset) / 60);
  if (minutes == 0) return "UTC";
  return fmt::format("UTC{}{:02}:{:02}", utc_offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

std::vector<double> get_utc_offsets(const Table& table) {
  const auto column = std::ranges::find(table.columns, time_zone_header, &Column::header);
  if (column == table.columns.end() || column->labels.empty()) return {};
  const std::vector<double> offset_by_label = map_to_vector(
      column->labels,
      [](const std::string& label) { return parse_utc_offset(label).value_or(missing_value); });
  return map_to_vector(column->values, [&](double label) {
    return std::isnan(label) ? missing_value : offset_by_label[static_cast<std::size_t>(label)];
  });
}

std::optional<double> get_first_utc_offset(const Table& table) {
  for (const double offset : get_utc_offsets(table)) {
    if (!std::isnan(offset)) return offset;
  }
  return {};
}

void set_utc_offsets(Table& table, std::span<const double> utc_offsets) {
  Column column{.header = std::string(time_zone_header),
                .name = std::string(time_zone_header),
                .type = ColumnType::category,
                .role = ColumnRole::code};
  std::vector<double> offset_by_label;
  column.values = map_to_vector(utc_offsets, [&](double offset) {
    if (std::isnan(offset)) return missing_value;
    const auto label = std::ranges::find(offset_by_label, offset) - offset_by_label.begin();
    if (label == std::ssize(offset_by_label)) offset_by_label.push_back(offset);
    return static_cast<double>(label);
  });
  column.labels = map_to_vector(offset_by_label, format_utc_offset);
  const auto existing = std::ranges::find(table.columns, time_zone_header, &Column::header);
  (existing == table.columns.end() ? table.columns.emplace_back() : *existing) = std::move(column);
}

std::vector<double> get_times_at_offset(const Table& table, std::optional<double> utc_offset) {
  std::vector<double> times = table.find_time_column()->values;
  if (!utc_offset) return times;
  const std::vector<double> offsets = get_utc_offsets(table);
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    if (!std::isnan(offsets[row])) times[row] += *utc_offset - offsets[row];
  }
  return times;
}

void convert_to_utc_offset(Table& table, double utc_offset) {
  std::vector<double> offsets = get_utc_offsets(table);
  if (offsets.empty() || table.find_time_column() == nullptr) return;
  table.columns[table.find_time_column() - table.columns.data()].values =
      get_times_at_offset(table, utc_offset);
  std::ranges::replace_if(offsets, [](double offset) { return !std::isnan(offset); }, utc_offset);
  set_utc_offsets(table, offsets);
}

}  // namespace thalweg::table
