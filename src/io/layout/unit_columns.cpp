#include "io/layout/unit_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "base/text.hpp"
#include "io/layout/field_content.hpp"
#include "io/parse/numeral.hpp"
#include "io/parse/result.hpp"
#include "io/token_counter.hpp"
#include "water/conversion.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

bool has_convertible_units(const Field& field, std::size_t row_count) {
  constexpr std::size_t max_unit_count = 20;
  std::set<std::string_view> units = find_distinct_cells(field, row_count, max_unit_count);
  units.erase("");
  return !units.empty() && std::ranges::all_of(units, [&](std::string_view unit) {
    return unit == *units.begin() || water::find_unit_conversion(unit, *units.begin());
  });
}

// Returns the index of the value field that the units at `unit_index` apply to.
std::optional<std::size_t> find_values_of_units(const TextTable& sheet, std::size_t unit_index,
                                                std::size_t unit_column_count) {
  std::vector<std::string> stem = water::tokenize(sheet.fields[unit_index].header);
  std::erase_if(stem, is_unit_word);
  std::vector<std::size_t> measurements;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    const Field& field = sheet.fields[i];
    if (!stem.empty() && water::tokenize(water::parse_header(field.header).stem) == stem) return i;
    if (contains_measurements(field)) measurements.push_back(i);
  }
  if (!has_convertible_units(sheet.fields[unit_index], sheet.row_count())) return {};
  if (measurements.size() == 1 && stem.empty()) return measurements.front();
  if (measurements.size() == unit_column_count &&
      std::ranges::contains(measurements, unit_index - 1))
    return unit_index - 1;
  return {};
}

// The column takes the unit in its header, or else the first row's. Other units are appended to
// their cells.
void apply_unit_column(const Field& units, std::size_t row_count, Field& values) {
  std::string column_unit =
      values.unit.empty() ? water::parse_header(values.header).unit : values.unit;
  StringColumn merged;
  for (RowIndex row = 0; row < row_count; ++row) {
    const std::string_view value = values.cells[row], unit = units.cells[row];
    const bool has_unit =
        !value.empty() && is_digit(value.back()) && !unit.empty() && !is_null_token(unit);
    if (has_unit && column_unit.empty()) {
      column_unit = unit;
      values.header = make_field(values.header, unit).header;
      values.unit = unit;
    }
    if (has_unit && unit != column_unit) {
      merged.set_cell(row, fmt::format("{} {}", value, unit));
    } else {
      merged.set_cell(row, value);
    }
  }
  values.cells = std::move(merged);
}

}  // namespace

void merge_unit_columns(TextTable& sheet) {
  std::vector<std::size_t> unit_indices;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    const Field& field = sheet.fields[i];
    if (std::ranges::any_of(water::tokenize(field.header), is_unit_word) && contains_units(field))
      unit_indices.push_back(i);
  }
  std::vector<std::size_t> merged_indices;
  std::vector<std::string> pairs;
  for (const std::size_t i : unit_indices) {
    const std::optional<std::size_t> index = find_values_of_units(sheet, i, unit_indices.size());
    if (!index) continue;
    Field& values = sheet.fields[*index];
    pairs.push_back(fmt::format("\"{}\" to \"{}\"", sheet.fields[i].header, values.header));
    apply_unit_column(sheet.fields[i], sheet.row_count(), values);
    merged_indices.push_back(i);
  }
  if (pairs.empty()) return;
  for (const std::size_t i : merged_indices | std::views::reverse)
    sheet.fields.erase(sheet.fields.begin() + static_cast<std::ptrdiff_t>(i));
  sheet.notes.push_back(make_diagnostic({"applied_units", "Applied the units in {column_pairs}."},
                                        {{"column_pairs", format_truncated_list(pairs)}}));
}

}  // namespace thalweg::io
