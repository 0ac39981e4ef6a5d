#include "io/layout/separate_series.hpp"

#include <algorithm>
#include <set>

#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "io/columns/role.hpp"
#include "io/columns/sample_time.hpp"
#include "io/layout/detect_layout.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/layout/unpivot.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/numeral.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

bool is_numeric(const Field& field) {
  return get_dominant_cell_type(field.cells) == CellType::number;
}

// Returns the words of a group's time header without its tag's name or a copy's number, so that
// "Flow Time" and "Time.1" both give "time".
std::vector<std::string> get_generic_words(std::span<const Field> group) {
  std::vector<std::string> words = water::tokenize(group.front().header);
  const std::vector<std::string> tag_words = water::tokenize(group.back().header);
  std::erase_if(words, [&](const std::string& word) {
    return word == "#" || std::ranges::contains(tag_words, word);
  });
  for (std::string& word : words) std::erase_if(word, is_digit);
  std::erase(words, "");
  return words;
}

// Matches headers that name a value or statistic but no parameter: "Value", "Mean", "Max (mg/L)".
bool is_generic_value_header(std::string_view header) {
  static const water::KeywordSet words(
      "value, values, result, reading, concentration, conc, mean, average, avg, median, min, "
      "minimum, max, maximum, SD, std, count, limit, LOD, LOQ, MDL, valor, valeur, Wert, Messwert");
  return words.contains_any(water::tokenize(header));
}

// If the field "unit" has one distinct value, removes the field and returns that value.
std::string take_constant_unit(TextTable& sheet) {
  const Field* field =
      sheet.find_field("unit") != nullptr ? sheet.find_field("unit") : sheet.find_field("units");
  if (field == nullptr) return {};
  const std::vector<std::string_view> cells = field->cells.sample(sheet.row_count() + 1);
  if (std::set(cells.begin(), cells.end()).size() != 1) return {};
  std::string unit(cells[0]);
  sheet.fields.erase(sheet.fields.begin() + (field - sheet.fields.data()));
  return unit;
}

bool is_value_field(const Field& field) {
  return infer_role_from_header(make_column(field)) == table::ColumnRole::measurement &&
         is_numeric(field) && !contains_dates(field) && !is_depth_header(field.header);
}

bool is_parameter_field(const Field& field) {
  return is_value_field(field) && is_parameter_name(make_column(field).name);
}

// Renames every value field to `parameter`, and unpivots the fields that are stations.
void name_value_fields(TextTable& sheet, const std::string& parameter) {
  const std::string sheet_unit = take_constant_unit(sheet);
  const std::size_t value_count = std::ranges::count_if(sheet.fields, is_value_field);
  std::vector<std::string> stations(sheet.fields.size());
  for (std::size_t i = 0; i < stations.size(); ++i) {
    Field& field = sheet.fields[i];
    if (!is_value_field(field)) continue;
    const table::Column column = make_column(field);
    const water::HeaderParts heading = water::parse_header(parameter);
    const bool is_generic = is_generic_value_header(column.name);
    if (value_count > 1 && !is_generic) stations[i] = column.name;
    Field named_field =
        make_field(value_count > 1 && is_generic ? heading.name + ' ' + column.name : heading.name,
                   !column.unit.empty()    ? column.unit
                   : !heading.unit.empty() ? heading.unit
                                           : sheet_unit);
    named_field.cells = std::move(field.cells);
    field = std::move(named_field);
  }
  if (std::ranges::all_of(stations, &std::string::empty)) return;
  unpivot_fields(sheet, stations, sheet.find_field("station") == nullptr ? "station" : "location");
}

}  // namespace

std::vector<TextTable> split_at_time_columns(TextTable sheet) {
  std::vector<std::span<Field>> groups;
  std::span<Field> rest = sheet.fields;
  while (!rest.empty() && contains_dates(rest[0]) && !is_non_sampling_header(rest[0].header)) {
    const std::size_t size =
        std::find_if(rest.begin() + 1, rest.end(), contains_dates) - rest.begin();
    groups.push_back(rest.first(size));
    rest = rest.subspan(size);
  }
  const auto is_series = [&](std::span<const Field> group) {
    return group.size() > 1 && get_generic_words(group) == get_generic_words(groups[0]);
  };
  std::vector<TextTable> parts;
  if (groups.size() < 2 || !rest.empty() || !std::ranges::all_of(groups, is_series)) {
    parts.push_back(std::move(sheet));
    return parts;
  }
  for (const std::span<Field> group : groups) {
    TextTable& part = parts.emplace_back(sheet.source, sheet.is_workbook);
    part.file_rows = sheet.file_rows;
    std::ranges::move(group, std::back_inserter(part.fields));
    if (part.fields[0].header.empty() ||
        get_generic_words(part.fields) != water::tokenize(part.fields[0].header))
      part.fields[0].header = "time";
    part.keep_rows(filter_to_vector(make_indices(part.row_count()), [&](RowIndex row) {
      return std::ranges::any_of(part.fields,
                                 [row](const Field& field) { return !field.cells[row].empty(); });
    }));
  }
  parts[0].notes = std::move(sheet.notes);
  parts[0].notes.push_back(make_diagnostic(
      {"joined_series", "{count} groups of columns have their own times, and were joined by time."},
      {{"count", parts.size()}}));
  return parts;
}

void name_values_after_sheet(TextTable& sheet, const std::string& parameter) {
  const auto identifies_parameter = [&](const Field& field) {
    return is_parameter_field(field) || compute_parameter_name_fraction(field.cells) > 0.5 ||
           (is_value_field(field) &&
            normalize_name(field.header).starts_with(normalize_name(parameter)));
  };
  if (std::ranges::none_of(sheet.fields, identifies_parameter)) name_value_fields(sheet, parameter);
}

void name_values_after_blocks(TextTable& sheet) {
  Field* block_field = sheet.find_field("block");
  if (block_field == nullptr) return;
  Field& titles = *block_field;
  const auto is_statistic = [](const Field& field) {
    return is_generic_value_header(field.header);
  };
  if (compute_parameter_name_fraction(titles.cells) <= 0.5 ||
      std::ranges::any_of(sheet.fields, is_parameter_field) ||
      std::ranges::count_if(sheet.fields, is_statistic) > 1)
    return;
  titles = {"parameter", std::move(titles.cells)};
  name_value_fields(sheet, "value");
}

}  // namespace thalweg::io
