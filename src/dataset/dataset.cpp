#include "dataset/dataset.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/row_filter.hpp"
#include "dataset/structure/station_inference.hpp"
#include "features/derived/ccme.hpp"
#include "features/derived/derive.hpp"
#include "inference/model_inputs.hpp"
#include "io/checks/duplicate_rows.hpp"
#include "io/read.hpp"
#include "platform/files.hpp"
#include "stats/statistics.hpp"

namespace thalweg::dataset {
namespace {

void reject_label_as_station_column(const table::Table& table, const std::string& name) {
  if (table.find_column(name) != nullptr) return;
  for (const table::Column& column : table.columns) {
    if (!std::ranges::contains(column.labels, name)) continue;
    constexpr DiagnosticKind station_value_as_column{
        "station_value_as_column",
        "--station names columns. For the samples of {station}, give --where "
        "\"{column}={station}\"."};
    throw_input_error(station_value_as_column, {{"station", name}, {"column", column.name}});
  }
}

// A water quality index that is a target is derived without --derive.
void add_derived_and_index_columns(table::Table& table, const DatasetOptions& options) {
  features::add_derived_columns(table, options.derive, options.index);
  for (const std::string& name :
       map_to_vector(split(join(options.target, ","), ','), normalize_name)) {
    if (!std::ranges::contains(features::index_names, name) || table.find_column(name) != nullptr)
      continue;
    if (name != "ccme") {
      features::add_derived_columns(table, {&name, 1}, options.index);
      continue;
    }
    const features::Objectives objectives(table, options.data, options.index, options.read);
    for (const auto& [column, range, encoder] : objectives.items) {
      table.checksum = platform::compute_checksum(
          fmt::format("{}{}={}..{}", table.checksum, column->header, range.lower, range.upper));
    }
    table.columns.push_back(features::make_ccme_column(table, objectives, options.index.reweight));
  }
}

// Appends " (2)", " (3)" and so on to a name that another partition has.
void make_partition_names_unique(std::vector<ExternalTestSet>& external_tests) {
  std::vector<std::string> used_names{"train", "cv", "test", "all"};
  for (ExternalTestSet& external_test : external_tests) {
    const std::string name = external_test.name;
    for (int suffix = 2; std::ranges::contains(used_names, external_test.name); ++suffix)
      external_test.name = fmt::format("{} ({})", name, suffix);
    used_names.push_back(external_test.name);
  }
}

}  // namespace

Dataset::Dataset(const DatasetOptions& options, std::vector<Diagnostic>& notes)
    : temporal_features(table, options.history, notes) {
  if (options.data.empty())
    throw_input_error("A study needs data. Name a file: thalweg study river.csv --target COD");
  table = io::read_table(options.data, options.read);
  input_row_count = table.row_count();
  for (const std::string& path : options.validate)
    external_tests.push_back(append_external_test_set(table, path, options.read));
  const std::vector<std::string> station_headers = find_station_headers(options, notes);
  add_columns(options, station_headers);
  if (!options.data_checksum.empty() && options.data_checksum != table.checksum) {
    throw_input_error(
        "{} has changed since this study was run, or its other files have. To study the data "
        "as they are now, delete the line data_checksum from the study file.",
        table.source);
  }
  station_columns = map_to_vector(
      station_headers, [&](const std::string& header) { return &table.get_column(header); });
  stations = table::RowGroups(table.row_count(), station_columns);
  apply_row_filters(options, notes);
  if (options.read.duplicates != "keep") remove_duplicate_rows(notes);
  sort_rows_by_time(notes);
  make_partition_names_unique(external_tests);
  external_test_by_row_.resize(table.row_count());
  for (std::size_t i = 0; i < external_tests.size(); ++i) {
    for (const RowIndex row : external_tests[i].rows) external_test_by_row_[row] = i + 1;
  }
}

std::vector<std::string> Dataset::find_station_headers(const DatasetOptions& options,
                                                       std::vector<Diagnostic>& notes) {
  if (options.station == std::vector<std::string>{"none"} && table.find_column("none") == nullptr)
    return {};
  for (const std::string& name : options.station) reject_label_as_station_column(table, name);
  if (!options.station.empty())
    return map_to_vector(find_columns(table, options.station), &table::Column::header);
  Columns columns, targets;
  for (const table::Column& column : table.columns) {
    if (column.role == table::ColumnRole::station) columns.push_back(&column);
  }
  sort_by_header(columns);
  if (!columns.empty()) return map_to_vector(columns, &table::Column::header);
  for (const std::string& list : options.target) {
    targets.push_back(table.find_column(list));
    for (const std::string& name : split(list, ',')) targets.push_back(table.find_column(name));
  }
  const table::Column* inferred = infer_station_column(table, input_row_count, targets);
  if (inferred == nullptr) return {};
  is_station_inferred = true;
  notes.push_back(
      make_diagnostic({"station_column_inferred",
                       "The column \"{column}\" groups the rows as stations do, so each of its "
                       "values was taken as a station. --station names another column, or none."},
                      {{"column", inferred->header}}));
  return {inferred->header};
}

void Dataset::add_columns(const DatasetOptions& options,
                          const std::vector<std::string>& station_headers) {
  temporal_features.join_tables(station_headers, input_row_count, options.read);
  add_derived_and_index_columns(table, options);
  temporal_features.add_temporal_features(
      options.target, options.turnaround,
      map_to_vector(external_tests, [](const ExternalTestSet& external_test) {
        return external_test.rows.front();
      }));
}

// With --where river=A --validate-where river=B, the external test set's condition replaces the
// --where condition on that column, or the set would be empty. The other conditions apply to both.
void Dataset::apply_row_filters(const DatasetOptions& options, std::vector<Diagnostic>& notes) {
  const auto filters = map_to_vector(
      options.where, [&](const std::string& condition) { return RowFilter(table, condition); });
  rows = make_indices(input_row_count);
  std::vector<bool> is_holdout(table.row_count());
  for (const std::string& condition : options.validate_where) {
    const RowFilter holdout_filter(table, condition);
    ExternalTestSet& external_test = external_tests.emplace_back(ExternalTestSet{condition, rows});
    std::erase_if(external_test.rows, [&](RowIndex row) {
      const auto excludes_row = [&](const RowFilter& filter) {
        return filter.column != holdout_filter.column && !filter.matches[row];
      };
      return !holdout_filter.matches[row] || is_holdout[row] ||
             std::ranges::any_of(filters, excludes_row);
    });
    if (external_test.rows.empty())
      throw_input_error("{}: no row is left for --validate-where \"{}\". Widen it.", table.source,
                        condition);
    for (const RowIndex row : external_test.rows) is_holdout[row] = true;
  }
  std::erase_if(rows, [&](RowIndex row) { return is_holdout[row]; });
  for (std::size_t i = 0; i < filters.size(); ++i) {
    const std::size_t dropped_count =
        std::erase_if(rows, [&](RowIndex row) { return !filters[i].matches[row]; });
    if (rows.empty())
      throw_input_error("{}: no row is left after --where \"{}\". Widen it.", table.source,
                        options.where[i]);
    notes.push_back(make_diagnostic(
        {"rows_filtered", "The condition {condition} left out {rows}."},
        {{"condition", options.where[i]}, {"rows", format_count(dropped_count, "row")}}));
  }
}

void Dataset::remove_duplicate_rows(std::vector<Diagnostic>& notes) {
  const std::vector<RowIndex> duplicates =
      io::find_duplicate_rows(get_source_columns(), rows, true);
  if (duplicates.empty()) return;
  std::erase_if(rows, [&](RowIndex row) { return std::ranges::binary_search(duplicates, row); });
  notes.push_back(make_diagnostic({"duplicate_rows_removed",
                                   "Left out: {rows} that repeated an earlier row value for value, "
                                   "the first being row {first_row}."},
                                  {{"rows", format_count(duplicates.size(), "row")},
                                   {"first_row", table.file_rows[duplicates.front()]}}));
}

Columns Dataset::get_source_columns() const {
  Columns columns;
  for (const table::Column& column : table.columns) {
    if (&temporal_features.get_parent(column) == &column && column.sources.empty())
      columns.push_back(&column);
  }
  return columns;
}

// Does nothing if most rows have no time, or all have the same time.
void Dataset::sort_rows_by_time(std::vector<Diagnostic>& notes) {
  const table::Column* column = table.find_time_column();
  if (column == nullptr) return;
  table.require_readable(*column);
  const std::vector<double> times = stats::drop_missing(gather(column->values, rows));
  if (2 * times.size() <= rows.size() || std::ranges::min(times) == std::ranges::max(times)) {
    notes.push_back(
        make_diagnostic({"too_few_distinct_times",
                         "Too few rows have different times in \"{column}\" to put them in order."},
                        {{"column", column->header}}));
    return;
  }
  time = column;
  const auto get_time = [&](RowIndex row) { return std::fmin(time->values[row], HUGE_VAL); };
  std::ranges::stable_sort(rows, {}, get_time);
  for (ExternalTestSet& external_test : external_tests)
    std::ranges::stable_sort(external_test.rows, {}, get_time);
}

void Dataset::require_usable(const table::Column& column) const {
  if (!validated_columns_.insert(&column).second) return;
  for (const table::Column& source : column.sources)
    require_usable(table.get_column(source.header));
  require_usable(temporal_features.get_parent(column));
  temporal_features.require_usable(column);
  for (const ExternalTestSet& external_test : external_tests) {
    if (external_test.column_errors.contains(column.header))
      throw InputError(external_test.column_errors.at(column.header));
  }
  inference::require_usable(table, column);
}

Columns Dataset::find_group_columns(std::span<const std::string> lists) const {
  return normalize_name(join(lists)) == "station" && !station_columns.empty()
             ? station_columns
             : find_columns(table, lists);
}

std::size_t Dataset::get_station_index(RowIndex row) const {
  return stations.get_name(row).empty() ? stations.names.size() + external_test_by_row_[row]
                                        : stations.group_indices[row];
}

}  // namespace thalweg::dataset
