#include "io/layout/unpivot.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "io/layout/header_detector.hpp"
#include "io/layout/transpose.hpp"
#include "io/limits.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/numeral.hpp"

namespace thalweg::io {
namespace {

bool is_year(std::string_view cell) {
  const double year = cell.size() == 4 ? parse_number(cell).value_or(0) : 0;
  return year >= 1900 && year <= 2100 && std::ranges::all_of(cell, is_digit);
}

// Returns true for "2024.01" or "2024.1".
bool is_dotted_month(std::string_view cell) {
  if (cell.size() < 6 || cell.size() > 7 || cell[4] != '.' || !is_year(cell.substr(0, 4)))
    return false;
  const double month = parse_number(cell.substr(5)).value_or(0);
  return month >= 1 && month <= 12;
}

bool is_month_name(std::string_view cell) {
  return !cell.empty() && cell.size() <= 12 && parse_month_name(cell).has_value();
}

bool is_period(std::string_view cell) {
  return is_year(cell) || is_dotted_month(cell) || is_month_name(cell) || is_date_cell(cell);
}

// Rewrites "2024.01" as "2024-01". A workbook stores 2024.10 as 2024.1, which is read as October if
// another month has a leading zero, or if it follows September.
void normalize_dotted_months(std::vector<std::string>& periods) {
  const bool is_padded = std::ranges::any_of(periods, [](const std::string& period) {
    return is_dotted_month(period) && period[5] == '0';
  });
  std::string previous;
  for (std::string& period : periods) {
    if (!is_dotted_month(period)) continue;
    period[4] = '-';
    const bool is_october = previous == period.substr(0, 5) + '9' || previous == period + '0';
    if (period.ends_with("-1") && (is_padded || is_october)) period += '0';
    previous = period;
  }
}

// The fields that make up the rows of one key. A header that recurs under a key starts a new group.
struct FieldGroup {
  std::string key;
  std::map<std::size_t, const StringColumn*> cells_by_output;
};

std::vector<FieldGroup> group_fields(const TextTable& sheet, std::span<const std::string> keys,
                                     std::vector<Field>& outputs) {
  std::vector<FieldGroup> groups;
  std::map<std::string_view, std::size_t> group_by_key, output_by_header;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].empty()) continue;
    const Field& field = sheet.fields[i];
    const auto [output, is_new] = output_by_header.try_emplace(field.header, outputs.size());
    if (is_new) outputs.push_back({.header = field.header, .unit = field.unit});
    if (!group_by_key.contains(keys[i]) ||
        groups[group_by_key[keys[i]]].cells_by_output.contains(output->second)) {
      group_by_key[keys[i]] = groups.size();
      groups.push_back({keys[i]});
    }
    groups[group_by_key[keys[i]]].cells_by_output[output->second] = &field.cells;
  }
  return groups;
}

// Returns the cells of `row` in columns [begin, end). If `continues_left`, an empty cell copies its
// left neighbour.
std::vector<std::string> read_header_row(const CellGrid& grid, std::size_t row, std::size_t begin,
                                         std::size_t end, bool continues_left) {
  std::vector<std::string> cells(grid.columns.size());
  for (std::size_t i = begin; i < end; ++i) {
    cells[i] = grid.columns[i][row];
    if (cells[i].empty() && continues_left && i > begin) cells[i] = cells[i - 1];
  }
  return cells;
}

// Returns whether each pair of a period and a name occurs once, and the names recur across periods.
bool is_cross_product(std::span<const std::string> periods, std::span<const std::string> names) {
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  std::set<std::string_view> distinct_periods, distinct_names;
  for (std::size_t i = 0; i < periods.size(); ++i) {
    if (periods[i].empty() || names[i].empty()) continue;
    if (classify_cell(names[i]) != CellType::word || is_period(names[i]) ||
        !pairs.emplace(periods[i], names[i]).second)
      return false;
    distinct_periods.insert(periods[i]);
    distinct_names.insert(names[i]);
  }
  return distinct_names.size() >= 2 && 2 * pairs.size() >= 3 * distinct_names.size() &&
         2 * pairs.size() >= 3 * distinct_periods.size();
}

std::optional<PeriodHeader> match_period_header(const CellGrid& grid, std::size_t period_row,
                                                std::size_t name_row) {
  const auto has_period = [&](const StringColumn& cells) { return is_period(cells[period_row]); };
  const auto has_other = [&](const StringColumn& cells) {
    return !cells[period_row].empty() && !has_period(cells);
  };
  // A data row may have dates too, but only a few, in its first columns.
  const auto first = std::ranges::find_if(grid.columns, has_period);
  const auto last = std::find_if(first, grid.columns.end(), has_other);
  if (last - first < 4) return {};
  const std::size_t begin = first - grid.columns.begin(), end = last - grid.columns.begin();
  const bool is_above = period_row < name_row;
  std::vector<std::string> periods = read_header_row(grid, period_row, begin, end, is_above);
  const std::vector<std::string> names = read_header_row(grid, name_row, begin, end, !is_above);
  if (!is_cross_product(periods, names)) return {};

  const std::size_t top = std::min(period_row, name_row);
  HeaderRows header{top, top + 2, top + 2};
  if (is_units_row(grid, header.end, HeaderDetector(grid, top))) header.units_row = header.end++;
  PeriodHeader result{header, make_header_fields(grid, header)};
  const std::vector<Field> named_fields =
      make_header_fields(grid, {name_row, name_row + 1, header.end, header.units_row});
  for (std::size_t i = begin; i < end; ++i) {
    if (names[i].empty()) periods[i].clear();
    if (periods[i].empty()) continue;
    result.fields[i] =
        i > begin && named_fields[i].header.empty() ? result.fields[i - 1] : named_fields[i];
  }
  result.period_header = is_month_name(periods[begin]) ? "month" : "date";
  normalize_dotted_months(periods);
  result.periods = std::move(periods);
  return result;
}

}  // namespace

void unpivot_fields(TextTable& sheet, std::span<const std::string> keys,
                    const std::string& key_header) {
  std::vector<Field> outputs{{key_header}};
  const std::vector<FieldGroup> groups = group_fields(sheet, keys, outputs);
  check_shape(sheet.source, groups.size() * sheet.row_count(),
              std::ranges::count(keys, "") + outputs.size());
  std::size_t byte_count = 0;
  for (const Field& field : sheet.fields) byte_count += field.cells.concatenated_text().size();
  DecompressionBudget budget(sheet.source, byte_count);
  std::vector<RowIndex> rows;
  for (const FieldGroup& group : groups) {
    for (RowIndex row = 0; row < sheet.row_count(); ++row) {
      bool has_value = false;
      for (const auto& [output, cells] : group.cells_by_output) {
        if ((*cells)[row].empty()) continue;
        outputs[output].cells.set_cell(rows.size(), (*cells)[row]);
        has_value = true;
      }
      if (!has_value) continue;
      budget.consume(group.key.size());
      outputs[0].cells.set_cell(rows.size(), group.key);
      rows.push_back(row);
    }
  }
  if (rows.empty())
    throw_input_error("{} has no values under its header. Check that it is the whole file.",
                      sheet.source);
  std::vector<Field> fields;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!keys[i].empty()) continue;
    for (const RowIndex row : rows) budget.consume(sheet.fields[i].cells[row].size());
    fields.push_back(std::move(sheet.fields[i]));
    fields.back().cells = fields.back().cells.gather(rows);
  }
  std::ranges::move(outputs, std::back_inserter(fields));
  sheet.fields = std::move(fields);
  sheet.file_rows = gather(sheet.file_rows, rows);
}

void unpivot_period_columns(TextTable& sheet) {
  constexpr std::ptrdiff_t min_date_count = 3, min_month_count = 6;
  const std::vector<std::string> headers = map_to_vector(sheet.fields, &Field::header);
  const bool is_by_month = std::ranges::count_if(headers, is_month_name) >= min_month_count;
  std::vector<std::string> periods = map_to_vector(headers, [&](const std::string& header) {
    return is_period(header) && is_month_name(header) == is_by_month ? header : "";
  });
  const std::ptrdiff_t count = std::ssize(periods) - std::ranges::count(periods, "");
  // Wavelengths and station numbers may run through the range of years.
  const auto is_other_number = [](const std::string& header) {
    return parse_number(header) && !is_period(header);
  };
  if (count < min_date_count || std::ranges::any_of(headers, is_other_number)) return;
  for (std::size_t i = 0; i < periods.size(); ++i) {
    if (!periods[i].empty()) sheet.fields[i] = {"value", std::move(sheet.fields[i].cells)};
  }
  normalize_dotted_months(periods);
  const std::string key_header = is_by_month ? "month" : "date";
  unpivot_fields(sheet, periods, key_header);
  sheet.notes.push_back(make_diagnostic(
      {"unpivoted_columns",
       "Gathered {count} columns headed by {column}s into \"{column}\" and \"value\"."},
      {{"count", count}, {"column", key_header}}));
}

std::optional<PeriodHeader> find_period_header(const CellGrid& grid, std::optional<int> file_row) {
  constexpr std::size_t max_row_count = 12;
  const std::size_t first_row =
      file_row
          ? std::ranges::find(grid.row_info, *file_row, &RowInfo::file_row) - grid.row_info.begin()
          : 0;
  const std::size_t end_row = first_row + (file_row ? 1 : max_row_count);
  for (std::size_t row = first_row; row < end_row && row + 2 < grid.row_count(); ++row) {
    if (auto result = match_period_header(grid, row, row + 1)) return result;
    if (auto result = match_period_header(grid, row + 1, row)) return result;
  }
  return {};
}

}  // namespace thalweg::io
