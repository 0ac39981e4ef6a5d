#include "io/checks/plausibility.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "base/text.hpp"
#include "io/layout/field_content.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/parse/numeral.hpp"
#include "io/token_counter.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

// A row with distinct words in place of all its numbers is a header.
void require_no_second_header(const table::Table& table) {
  constexpr std::size_t min_word_count = 3;
  std::map<RowIndex, std::set<std::string_view>> words_by_row;
  for (const table::Column& column : table.columns) {
    for (const auto& [row, text] : column.unreadable) {
      if (!is_digit(text[0])) words_by_row[row].insert(text);
    }
  }
  for (const auto& [row, words] : words_by_row) {
    const auto has_value = [row](const table::Column& column) {
      return (column.type == table::ColumnType::number || column.type == table::ColumnType::time) &&
             !std::isnan(column.values[row]);
    };
    if (words.size() < min_word_count || row + 1 == table.row_count() ||
        std::ranges::any_of(table.columns, has_value))
      continue;
    constexpr DiagnosticKind second_header_row{
        "second_header_row",
        "{source}, row {row}: {cell} and the other words there seem to head another table. Pass "
        "--header-row {row} to read that one, or save each table in its own file."};
    throw_input_error(second_header_row, {{"source", table.source},
                                          {"row", table.file_rows[row]},
                                          {"cell", quote_truncated(*words.begin())}});
  }
}

// Returns whether most rows of `column` name a parameter, and at least two parameters occur.
bool has_parameter_name_labels(const table::Column& column) {
  if (column.labels.empty() || column.role == table::ColumnRole::station) return false;
  std::map<std::size_t, std::size_t> counts;
  std::size_t row_count = 0, named_count = 0, parameter_count = 0;
  for (const std::size_t row : subsample(column.values.size(), 61)) {
    if (!std::isnan(column.values[row])) ++counts[static_cast<std::size_t>(column.values[row])];
  }
  for (const auto& [label, count] : counts) {
    row_count += count;
    if (!is_parameter_name(column.labels[label])) continue;
    named_count += count;
    ++parameter_count;
  }
  return parameter_count >= 2 && 2 * named_count > row_count;
}

// Returns whether most rows share their time and station with another row, as in a long table.
bool has_repeated_keys(const table::Table& table) {
  std::set<std::string> keys;
  for (RowIndex row = 0; row < table.row_count(); ++row) {
    std::string key;
    for (const table::Column& column : table.columns) {
      if (&column == table.find_time_column() || column.role == table::ColumnRole::station)
        key += column.format_cell(row) + '\0';
    }
    keys.insert(std::move(key));
  }
  return 3 * keys.size() <= 2 * table.row_count();
}

// Returns whether the mean magnitude of `values` differs by more than `min_ratio` between labels of
// `names`.
bool has_scale_per_label(const table::Column& values, const table::Column& names) {
  constexpr double min_ratio = 4;
  std::map<double, table::RawColumnStats> sums;
  for (RowIndex row = 0; row < values.values.size(); ++row) {
    if (std::isnan(values.values[row] + names.values[row])) continue;
    table::RawColumnStats& sum = sums[names.values[row]];
    ++sum.detected_count;
    sum.sum += std::abs(values.values[row]);
  }
  if (sums.empty()) return false;
  const auto [low, high] = std::ranges::minmax(
      map_to_vector(sums, [](const auto& entry) { return entry.second.mean(); }));
  return high > min_ratio * low;
}

void require_no_parameter_column(const table::Table& table) {
  std::vector<std::string> value_headers;
  std::size_t parameter_count = 0;
  for (const table::Column& column : table.columns) {
    if (column.type != table::ColumnType::number || column.role != table::ColumnRole::measurement ||
        is_depth_header(column.header) ||
        std::ranges::all_of(column.values, [](double value) { return std::isnan(value); }))
      continue;
    // In a table with one column per parameter, such labels are remarks, such as the worst
    // parameter.
    if (is_parameter_name(column.name) && ++parameter_count > 1) return;
    value_headers.push_back(column.header);
  }
  const auto names = std::ranges::find_if(table.columns, has_parameter_name_labels);
  if (value_headers.empty() || names == table.columns.end()) return;
  const bool has_single_value_column = value_headers.size() == 1;
  if (!has_repeated_keys(table) &&
      !(has_single_value_column && has_scale_per_label(table.get_column(value_headers[0]), *names)))
    return;
  const std::string argument =
      has_single_value_column
          ? fmt::format("\"{},{}\"", names->header, value_headers[0])
          : fmt::format("PARAMETER,VALUE with that column and one of {}",
                        format_truncated_list(map_to_vector(value_headers, quote_truncated)));
  throw_input_error(
      "{}: \"{}\" names parameters, so a column of numbers would mix them. Pass --long {}, or "
      "--long no to read the rows as they are.",
      table.source, names->header, argument);
}

// Throws InputError if a unit column with several units was not applied to any values.
void require_no_mixed_units(const table::Table& table) {
  const auto is_unit = [](const std::string& label) {
    return label.size() > 1 && water::parse_unit(label);
  };
  for (const table::Column& column : table.columns) {
    if (column.labels.size() < 2 ||
        !std::ranges::any_of(water::tokenize(column.header), is_unit_word) ||
        std::ranges::count_if(column.labels, is_unit) < 2)
      continue;
    throw_input_error(
        "{}: \"{}\" has several units, and it is unclear which values they are for. If each row "
        "is one result, pass --long PARAMETER,VALUE,UNIT. Otherwise put the values' name in that "
        "header, as in \"TP unit\", or pass --long no to read the rows as they are.",
        table.source, column.header);
  }
}

}  // namespace

void require_plausible_layout(const table::Table& table, const ReadOptions& options) {
  require_no_second_header(table);
  if (options.long_columns != "auto") return;
  require_no_parameter_column(table);
  require_no_mixed_units(table);
}

}  // namespace thalweg::io
