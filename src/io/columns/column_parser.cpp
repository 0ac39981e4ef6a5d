#include "io/columns/column_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "io/columns/role.hpp"
#include "io/columns/sample_time.hpp"
#include "io/parse/cell_parser.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/result.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::io {
namespace {

// Returns whether `cell` would not round-trip through a number: "00618", "1.10", a long serial
// number.
bool is_lossy_as_number(std::string_view cell) {
  return classify_cell(cell) != CellType::missing &&
         (cell.size() > 15 || (cell.size() > 1 && cell[0] == '0') ||
          !std::ranges::all_of(cell, is_digit));
}

bool may_be_numeric(const StringColumn& cells, const table::Column& column) {
  if (column.role == table::ColumnRole::station) return false;
  if (column.role == table::ColumnRole::identifier || column.role == table::ColumnRole::code) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (is_lossy_as_number(cells[row])) return false;
    }
  }
  const std::vector<std::string_view> sample = cells.sample(64);
  return sample.size() < 32 || std::ranges::any_of(
                                   sample,
                                   [](std::string_view cell) {
                                     return classify_cell(cell) == CellType::number ||
                                            classify_cell(cell) == CellType::missing;
                                   });
}

// Returns true for "50-100cm" or "10 to 20".
bool is_numeric_range(std::string_view cell) {
  const std::string_view lower = find_numeral(cell);
  if (lower.empty() || lower.data() != cell.data()) return false;
  const std::string_view rest = trim(cell.substr(lower.size()));
  return std::ranges::any_of(std::array{"-", "–", "~", "to "}, [&](std::string_view separator) {
    return rest.starts_with(separator) && !find_numeral(rest.substr(separator.size())).empty();
  });
}

// A known parameter's column is numeric however many unreadable cells it has, so that they are
// reported.
bool is_numeric_column(const table::Column& column, const StringColumn& cells) {
  const auto is_parameter = [&] {
    const water::ParameterDescriptor descriptor = water::identify_parameter(column);
    return descriptor.unit || (descriptor.determinand && descriptor.context.empty());
  };
  // In a column with no numbers, "dry" is a weather category rather than a gauge status.
  static const water::KeywordSet weather_words("dry, ice");
  if (column.unreadable.empty()) {
    return std::ranges::none_of(
               cells.sample(64),
               [](std::string_view cell) { return weather_words.matches(cell); }) ||
           column.compute_stats().detected_count + column.censored.size() > 0 || is_parameter();
  }
  const std::size_t number_count =
      column.compute_stats().detected_count +
      std::ranges::count_if(column.censored, [](const table::CensoredCell& cell) {
        return !std::isnan(cell.interval.high);
      });
  if (number_count == 0 &&
      std::ranges::all_of(column.unreadable, is_present_token, &table::UnreadableCell::text))
    return false;
  // "<50", "50-100" and ">100" are class labels if the column has no plain number.
  if (column.compute_stats().detected_count == 0 &&
      std::ranges::all_of(column.unreadable, is_numeric_range, &table::UnreadableCell::text))
    return false;
  // Outside a parameter's column, "ND" is no evidence of numbers, since it may be North Dakota.
  return is_parameter() ? number_count + column.censored.size() > 0
                        : number_count >= column.unreadable.size();
}

}  // namespace

table::Column make_column(const Field& field) {
  water::HeaderParts heading = water::parse_header(field.header);
  const std::string suffix = fmt::format(" ({})", field.unit);
  if (!field.unit.empty()) heading.unit = field.unit;
  if (field.header.ends_with(suffix))
    heading.name = field.header.substr(0, field.header.size() - suffix.size());
  return {
      .header = field.header, .name = heading.name, .unit = heading.unit, .aliases = field.aliases};
}

table::Column ColumnParser::parse_field(const Field& field, ParseDiagnostics& diagnostics) const {
  table::Column column = make_column(field);
  column.role = field.role.value_or(infer_role_from_header(column));
  if (column.role != table::ColumnRole::station && contains_dates(field)) {
    parse_times(field.cells, {}, column, diagnostics);
    if (column.type == table::ColumnType::time) return column;
  } else if (may_be_numeric(field.cells, column)) {
    table::Column numeric_column = column;
    ParseDiagnostics numeric_diagnostics;
    parse_numbers(field.cells, numeric_column, numeric_diagnostics);
    if (is_numeric_column(numeric_column, field.cells)) {
      diagnostics.add(numeric_diagnostics);
      if (!field.role) classify_numbers(numeric_column);
      return numeric_column;
    }
  }
  parse_labels(field.cells, column, diagnostics);
  classify_labels(column);
  return column;
}

bool ColumnParser::is_declared_missing(std::string_view cell) const {
  return io::is_declared_missing(cell, options.missing);
}

std::string ColumnParser::format_location(RowIndex row, const table::Column& column) const {
  return fmt::format("{}, row {}, column \"{}\"", source, file_rows[row], column.header);
}

}  // namespace thalweg::io
