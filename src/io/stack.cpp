#include "io/stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "io/limits.hpp"
#include "io/token_counter.hpp"
#include "water/conversion.hpp"
#include "water/header_parser.hpp"

namespace thalweg::io {
namespace {

using LabelIndices = std::unordered_map<std::string, double>;

bool has_labels(const table::Column& column) {
  return column.type == table::ColumnType::category || column.type == table::ColumnType::text;
}

bool is_empty(const table::Column& column) {
  return column.censored.empty() && column.unreadable.empty() &&
         std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
}

// Appends the cells as labels. They may be numeric if no code in their file contained a letter.
void append_labels(table::Column& target, const table::Column& appended,
                   LabelIndices& label_indices) {
  for (RowIndex row = 0; row < appended.values.size(); ++row) {
    const std::string label = appended.format_cell(row);
    const bool is_new =
        !label.empty() && label_indices.try_emplace(label, target.labels.size()).second;
    if (is_new) target.labels.push_back(label);
    target.values.push_back(label.empty() ? missing_value : label_indices[label]);
  }
}

// Cells of a different type from `target` are recorded as unreadable.
void append_values(table::Column& target, const table::Column& appended) {
  for (RowIndex row = 0; row < appended.values.size(); ++row) {
    const Measurement cell =
        target.type == appended.type ? appended.get_measurement(row) : Measurement{};
    if (cell.is_missing() && !appended.format_cell(row).empty()) {
      target.unreadable.push_back(
          {static_cast<RowIndex>(target.values.size()), appended.format_cell(row)});
    }
    target.push_back(cell);
  }
  target.raw_stats = {target.raw_stats.detected_count + appended.raw_stats.detected_count,
                      target.raw_stats.censored_count + appended.raw_stats.censored_count,
                      target.raw_stats.sum + appended.raw_stats.sum};
}

void append_cells(table::Column& target, const table::Column& appended,
                  LabelIndices& label_indices) {
  has_labels(target) ? append_labels(target, appended, label_indices)
                     : append_values(target, appended);
}

// Returns whether `target` must take the type of `appended`. Where files disagree, measurements are
// numeric, times are times, and codes are labels.
bool needs_type_change(const table::Column& target, const table::Column& appended) {
  if (target.type == appended.type || is_empty(appended)) return false;
  if (is_empty(target) || appended.type == table::ColumnType::time) return true;
  if (appended.type == table::ColumnType::number)
    return appended.role == table::ColumnRole::measurement && has_labels(target);
  return target.type == table::ColumnType::number && target.role != table::ColumnRole::measurement;
}

table::Column make_empty_like(const table::Column& column) {
  return {column.header, column.name, column.unit, column.aliases, column.type, column.role};
}

void append_column(table::Column& target, const table::Column& appended,
                   LabelIndices& label_indices) {
  if (needs_type_change(target, appended)) {
    table::Column converted = make_empty_like(target);
    converted.type = appended.type;
    converted.role = appended.role;
    label_indices.clear();
    append_cells(converted, target, label_indices);
    target = std::move(converted);
  }
  append_cells(target, appended, label_indices);
}

std::string get_effective_unit(const table::Column& column) {
  return column.unit.empty() ? water::get_default_unit(water::identify_parameter(column))
                             : column.unit;
}

// Prefixes the message of `note` with `source`, as the argument "table". If an earlier stacking
// added that argument, `source` is prepended to it.
Diagnostic prefix_with_table(Diagnostic note, const std::string& source) {
  const auto [argument, is_new] = note.arguments.try_emplace("table", source);
  if (is_new) {
    note.message_template.insert(0, "{table}: ");
  } else {
    argument->second.insert(0, source + ": ");
  }
  return note;
}

class TableStacker {
 public:
  void add(table::Table table) {
    stacked.origins.push_back({static_cast<RowIndex>(stacked.row_count()), table.source});
    for (Diagnostic& note : table.notes)
      stacked.notes.push_back(prefix_with_table(std::move(note), table.source));
    for (table::Column& column : table.columns) {
      table::Column& destination = find_or_add_column(column, table);
      check_shape(table.source, stacked.row_count() + table.row_count(), stacked.columns.size());
      append_column(destination, column, label_indices_[&destination - stacked.columns.data()]);
    }
    stacked.file_rows.insert(stacked.file_rows.end(), table.file_rows.begin(),
                             table.file_rows.end());
    std::vector<std::string> absent_headers;
    for (table::Column& column : stacked.columns) {
      if (column.values.size() < stacked.row_count())
        absent_headers.push_back(quote_truncated(column.header));
      column.values.resize(stacked.row_count(), missing_value);
    }
    if (!absent_headers.empty())
      stacked.notes.push_back(make_diagnostic(
          {"absent_columns", "{source} lacks {columns}."},
          {{"source", table.source}, {"columns", format_truncated_list(absent_headers)}}));
  }

  table::Table stacked;

 private:
  // Returns the stacked column that matches `column`, after converting `column` to its unit. Adds a
  // new column if none matches.
  table::Column& find_or_add_column(table::Column& column, const table::Table& table) {
    const std::string stem = normalize_name(water::parse_header(column.name).stem);
    const bool is_time =
        table.find_time_column() == &column && stacked.find_time_column() != nullptr;
    const auto [first, last] = columns_by_stem_.equal_range(
        is_time ? normalize_name(water::parse_header(stacked.find_time_column()->name).stem)
                : stem);
    for (const bool requires_same_unit : {true, false}) {
      for (auto entry = first; entry != last; ++entry) {
        table::Column& destination = stacked.columns[entry->second];
        if (destination.values.size() > stacked.row_count() ||
            (requires_same_unit && destination.unit != column.unit))
          continue;
        if (try_convert_unit(column, destination, table.source)) return destination;
      }
    }
    if (stacked.row_count() > 0)
      stacked.notes.push_back(
          make_diagnostic({"added_column", "{source} is the first to have \"{column}\"."},
                          {{"source", table.source}, {"column", column.header}}));
    columns_by_stem_.emplace(stem, stacked.columns.size());
    table::Column& added = stacked.columns.emplace_back(make_empty_like(column));
    added.values.resize(stacked.row_count(), missing_value);
    return added;
  }

  bool try_convert_unit(table::Column& column, const table::Column& destination,
                        const std::string& source) {
    if (column.unit == destination.unit || column.type != table::ColumnType::number ||
        is_empty(column))
      return true;
    const std::optional<water::UnitConversion> conversion = water::find_unit_conversion(
        get_effective_unit(column), get_effective_unit(destination), destination.name);
    if (!conversion) return false;
    conversion->apply_to(column);
    if (conversion->is_identity() && !column.unit.empty() && !destination.unit.empty()) return true;
    constexpr DiagnosticKind assumed{
        "assumed_column_unit",
        "{source}: \"{column}\" was taken to be in {unit}, to join \"{destination}\"."};
    constexpr DiagnosticKind converted{
        "converted_column_unit",
        "{source}: \"{column}\" was converted to {unit}, to join \"{destination}\"."};
    stacked.notes.push_back(make_diagnostic(conversion->is_identity() ? assumed : converted,
                                            {{"source", source},
                                             {"column", column.header},
                                             {"unit", get_effective_unit(destination)},
                                             {"destination", destination.header}}));
    return true;
  }

  std::multimap<std::string, std::size_t> columns_by_stem_;
  std::map<std::size_t, LabelIndices> label_indices_;  // By column.
};

}  // namespace

table::Table stack_tables(std::vector<table::Table> tables) {
  if (tables.size() == 1) return std::move(tables[0]);
  TableStacker stacker;
  std::vector<std::string> descriptions;
  for (table::Table& table : tables) {
    descriptions.push_back(
        fmt::format("{} ({})", table.source, format_count(table.row_count(), "row")));
    stacker.add(std::move(table));
  }
  stacker.stacked.notes.insert(stacker.stacked.notes.begin(),
                               make_diagnostic({"stacked_tables", "Stacked {tables}."},
                                               {{"tables", format_truncated_list(descriptions)}}));
  return std::move(stacker.stacked);
}

}  // namespace thalweg::io
