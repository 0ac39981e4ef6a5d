#include "dataset/row_filter.hpp"

#include <algorithm>
#include <chrono>
#include <sstream>

#include "base/error.hpp"
#include "base/names/label.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "water/match.hpp"

namespace thalweg::dataset {
namespace {

struct FilterCondition {
  const table::Column& column;
  std::string_view comparison, value;
};

// A header may contain an operator character, so `text` is split at the first operator that follows
// a column name.
FilterCondition parse_condition(const table::Table& table, std::string_view text) {
  constexpr std::string_view operator_characters = "<>=!";
  const std::size_t first_operator = text.find_first_of(operator_characters);
  std::size_t position = first_operator;
  while (position < text.size() && table.find_column(text.substr(0, position)) == nullptr)
    position = text.find_first_of(operator_characters, position + 1);
  if (position >= text.size()) position = std::min(first_operator, text.size());
  const std::string_view comparison =
      text.substr(position, text.substr(position).find('=', 1) == 1 ? 2 : 1);
  const std::string_view value = trim(text.substr(position + comparison.size()));
  if (value.empty() || comparison == "!") {
    throw_input_error(
        "\"{}\" is not a condition on rows. Write one like river=A,B or 'date>=2001', in quotes "
        "where a shell would take its < or >.",
        text);
  }
  return {table.get_column(text.substr(0, position)), comparison == "==" ? "=" : comparison, value};
}

// Returns the interval from the first to the last second of an ISO year, month, day, minute or
// second.
Measurement parse_period(std::string text) {
  std::ranges::replace(text, ' ', 'T');
  const auto to_seconds = [](auto time) {
    return static_cast<double>(std::chrono::sys_seconds(time).time_since_epoch().count());
  };
  constexpr std::string_view default_timestamp = "0000-01-01T00:00:00";
  std::chrono::sys_seconds begin;
  std::istringstream stream(text + std::string(default_timestamp.substr(
                                       std::min(text.size(), default_timestamp.size()))));
  if (std::chrono::from_stream(stream, "%FT%T", begin) && stream.peek() == EOF) {
    const std::chrono::year_month_day day{std::chrono::floor<std::chrono::days>(begin)};
    if (text.size() == 4)
      return {to_seconds(begin),
              to_seconds(std::chrono::sys_days(day + std::chrono::years(1))) - 1};
    if (text.size() == 7)
      return {to_seconds(begin),
              to_seconds(std::chrono::sys_days(day + std::chrono::months(1))) - 1};
    if (text.size() == 10) return {to_seconds(begin), to_seconds(begin + std::chrono::days(1)) - 1};
    if (text.size() == 16) return {to_seconds(begin), to_seconds(begin) + 59};
    if (text.size() == default_timestamp.size()) return Measurement::exactly(to_seconds(begin));
  }
  throw_input_error(
      "\"{}\" is not a time. Write it like 2001, 2001-06, 2001-06-30 or 2001-06-30T14:00.", text);
}

// Returns the indices of the labels of `column` that match `label`.
std::vector<RowIndex> find_matching_labels(const table::Column& column, std::string_view label) {
  const std::string normalized_label = normalize_label(label);
  return filter_to_vector(make_indices(column.labels.size()), [&](RowIndex index) {
    return normalize_label(column.labels[index]) == normalized_label;
  });
}

// Returns the intervals of numbers, times or label indices that `value` denotes.
std::vector<Measurement> parse_ranges(const table::Column& column, const std::string& value) {
  if (column.type == table::ColumnType::time) return {parse_period(value)};
  if (column.type == table::ColumnType::number)
    return {Measurement::exactly(water::parse_threshold(value, column))};
  const std::vector<RowIndex> label_indices = find_matching_labels(column, value);
  if (label_indices.empty()) {
    throw_input_error("The column \"{}\" has no \"{}\". {}", column.header, value,
                      format_suggestion(value, column.labels));
  }
  return map_to_vector(label_indices, Measurement::exactly);
}

bool satisfies_comparison(Measurement cell, std::string_view comparison, Measurement range) {
  if (comparison == "<")
    return cell.high < range.low || (cell.is_censored() && cell.high == range.low);
  if (comparison == "<=") return cell.high <= range.high;
  if (comparison == ">")
    return cell.low > range.high || (cell.is_above_limit() && cell.low == range.high);
  if (comparison == ">=") return cell.low >= range.low;
  return cell.low >= range.low && cell.high <= range.high;
}

}  // namespace

RowFilter::RowFilter(const table::Table& table, std::string_view text) {
  const FilterCondition condition = parse_condition(table, text);
  column = &condition.column;
  table.require_readable(*column);
  const bool is_list = condition.comparison == "=" || condition.comparison == "!=";
  if (!is_list && !column->labels.empty()) {
    throw_input_error("\"{}\": the column \"{}\" holds names, which have no order. Use = or !=.",
                      text, column->header);
  }
  const bool is_single_value = !is_list || !find_matching_labels(*column, condition.value).empty();
  std::vector<Measurement> ranges;
  for (const std::string& value :
       is_single_value ? std::vector{std::string(condition.value)} : split(condition.value, ','))
    ranges.append_range(parse_ranges(*column, value));
  matches = map_to_vector(make_indices(table.row_count()), [&](RowIndex row) {
    const auto matches_range = [&](Measurement range) {
      return satisfies_comparison(column->get_measurement(row), condition.comparison, range);
    };
    return std::ranges::any_of(ranges, matches_range) != (condition.comparison == "!=");
  });
}

}  // namespace thalweg::dataset
