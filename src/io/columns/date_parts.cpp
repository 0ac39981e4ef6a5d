#include "io/columns/date_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/result.hpp"
#include "io/parse/time_of_day.hpp"
#include "io/token_counter.hpp"
#include "table/time.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

enum DatePart { year, month, day, hour, minute, day_of_year };

const std::array<water::KeywordSet, 6>& get_date_part_keywords() {
  static const std::array<water::KeywordSet, 6> names{
      water::KeywordSet(
          "year, yr, yy, #yy, yyyy, sample year, Jahr, année, año, anno, 연도, 년도, 년, "
          "年, 年份, 年度"),
      water::KeywordSet("month, mon, mth, sample month, Monat, mois, mese, mês, 월, 月, 月份"),
      water::KeywordSet("day, dd, sample day, day of month, Tag, jour, día, giorno, 일, 日"),
      water::KeywordSet("hour, hh, Stunde, heure, hora, 시, 时"),
      water::KeywordSet("minute, minuto, 분, 分"),
      water::KeywordSet("DOY, day of year, julian day, jday, yday")};
  return names;
}

// Returns `cell` as a plain number if it is numeric or a month name, and otherwise unchanged.
std::string normalize_date_part(std::string_view cell) {
  if (const std::optional<double> number = parse_number(cell)) return fmt::format("{}", *number);
  const std::optional<int> month_number = parse_month_name(cell);
  return month_number ? fmt::format("{}", *month_number) : std::string(cell);
}

// Returns the lookup key of the header, without the suffix that a units row added.
std::string get_name_key(const Field& field) {
  return water::make_lookup_key(
      field.unit.empty() ? field.header : field.header.substr(0, field.header.rfind(" (")));
}

// Returns the field for `part`, or null. The values must also be in range, since "MES" is month in
// Spanish but suspended solids in French.
const Field* find_date_part_field(const TextTable& sheet, DatePart part) {
  constexpr std::array<double, 6> min_values{1800, 1, 1, 0, 0, 1},
      max_values{2200, 12, 31, 24, 59, 367};
  const auto is_in_range = [&](std::string_view cell) {
    const double number = parse_number(normalize_date_part(cell)).value_or(-1);
    return number >= min_values[part] && number <= max_values[part];
  };
  const auto match = std::ranges::find_if(sheet.fields, [&](const Field& field) {
    // "MM" is a month after a year or a day, and a minute after an hour.
    const std::string key = get_name_key(field);
    const auto follows = [&](DatePart previous) {
      return &field != sheet.fields.data() &&
             get_date_part_keywords()[previous].contains(get_name_key((&field)[-1]));
    };
    const bool has_matching_header = key != "mm"     ? get_date_part_keywords()[part].contains(key)
                                     : part == month ? follows(year) || follows(day)
                                                     : part == minute && follows(hour);
    if (!has_matching_header) return false;
    const std::vector<std::string_view> cells = field.cells.sample(64);
    return 2 * static_cast<std::size_t>(std::ranges::count_if(cells, is_in_range)) > cells.size();
  });
  return match == sheet.fields.end() ? nullptr : &*match;
}

// A fractional day gives the time of day. Invalid input gives text that does not parse as a date.
std::string format_day_of_year(const std::string& year_text, const std::string& day_text) {
  const double year_number = parse_number(year_text).value_or(0);
  const double days = parse_number(day_text).value_or(0) - 1;
  const std::optional<double> start =
      make_midnight_time(std::clamp(year_number, 0.0, 9999.0), 1, 1);
  if (!start || days < 0 || days >= 366) return fmt::format("day {} in {}", day_text, year_text);
  return table::format_time(*start + days * seconds_per_day);
}

}  // namespace

bool is_date_part_header(std::string_view header) {
  const std::string key = water::make_lookup_key(header);
  return key != "mes" &&
         std::ranges::any_of(get_date_part_keywords(),
                             [&](const water::KeywordSet& names) { return names.contains(key); });
}

bool join_date_parts(TextTable& sheet, std::vector<Diagnostic>& notes) {
  std::vector<const Field*> parts;
  for (const DatePart part : {year, month, day}) {
    if (find_date_part_field(sheet, part) == nullptr) break;
    parts.push_back(find_date_part_field(sheet, part));
  }
  if (parts.empty()) return false;
  const Field* days_of_year = parts.size() < 3 ? find_date_part_field(sheet, day_of_year) : nullptr;
  if (days_of_year != nullptr) parts = {parts[0], days_of_year};
  Field dates{sheet.find_field("date") == nullptr ? "date" : "date from parts"};
  for (std::size_t row = 0; row < sheet.row_count(); ++row) {
    if (std::ranges::any_of(parts,
                            [&](const Field* part) { return is_missing_token(part->cells[row]); }))
      continue;
    std::array<std::string, 3> components{"", "1", "1"};
    for (std::size_t i = 0; i < parts.size(); ++i)
      components[i] = normalize_date_part(parts[i]->cells[row]);
    dates.cells.set_cell(row, days_of_year != nullptr
                                  ? format_day_of_year(components[0], components[1])
                                  : join(components, "-"));
  }
  std::vector<std::string> headers;
  for (const Field* part : parts) {
    headers.push_back(quote_truncated(part->header));
    sheet.fields[part - sheet.fields.data()].role = table::ColumnRole::time;
  }
  notes.push_back(make_diagnostic({"joined_date_parts", "\"{column}\" was made from {parts}."},
                                  {{"column", dates.header}, {"parts", join(headers)}}));
  sheet.fields.insert(sheet.fields.begin(), std::move(dates));
  return true;
}

std::vector<double> read_month_field(const TextTable& sheet) {
  const Field* months = find_date_part_field(sheet, month);
  if (months == nullptr) return {};
  return map_to_vector(make_indices(sheet.row_count()), [&](RowIndex row) {
    return parse_number(normalize_date_part(months->cells[row])).value_or(missing_value);
  });
}

std::optional<Field> join_time_of_day_parts(TextTable& sheet) {
  const Field *hours = find_date_part_field(sheet, hour),
              *minutes = find_date_part_field(sheet, minute);
  if (hours == nullptr) return {};
  for (const Field* part : {hours, minutes}) {
    if (part != nullptr) sheet.fields[part - sheet.fields.data()].role = table::ColumnRole::time;
  }
  Field time_field{hours->header};
  for (std::size_t row = 0; row < hours->cells.size(); ++row) {
    if (is_missing_token(hours->cells[row])) continue;
    time_field.cells.set_cell(
        row, fmt::format("{}:{}", normalize_date_part(hours->cells[row]),
                         minutes ? normalize_date_part(minutes->cells[row]) : "0"));
  }
  return time_field;
}

}  // namespace thalweg::io
