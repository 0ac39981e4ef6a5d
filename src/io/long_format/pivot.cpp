#include "io/long_format/pivot.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/columns/role.hpp"
#include "io/columns/sample_time.hpp"
#include "io/limits.hpp"
#include "io/long_format/depths.hpp"
#include "io/long_format/methods.hpp"
#include "io/long_format/qc_filter.hpp"
#include "io/long_format/replicates.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

bool is_sample_key(LongRole role) {
  using enum LongRole;
  return role == medium || role == station || role == depth || role == position;
}

// In an exhaustive layout, an unbound column is never a measurement or a station.
std::optional<table::ColumnRole> select_column_role(const Field& field, LongRole role,
                                                    const LongLayout& layout) {
  if (role == LongRole::station) return table::ColumnRole::station;
  if (role == LongRole::sample) return table::ColumnRole::identifier;
  if (is_sample_key(role)) return table::ColumnRole::measurement;
  if (!layout.is_exhaustive()) return field.role;
  const table::ColumnRole header_role =
      infer_role_from_header({.header = field.header, .name = field.header});
  return header_role == table::ColumnRole::measurement || header_role == table::ColumnRole::station
             ? table::ColumnRole::code
             : header_role;
}

// Moves the cells of the fields that may describe the sample, rather than one result, to a new
// table.
TextTable extract_sample_fields(TextTable& sheet, const LongLayout& layout) {
  TextTable context{sheet.source, sheet.is_workbook, {}, sheet.file_rows, {}, sheet.notes};
  context.code_evidence = sheet.code_evidence;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    Field& field = sheet.fields[i];
    const LongRole role = layout.find_role(i).value_or(LongRole::other);
    if (role < LongRole::medium || field.cells.concatenated_text().empty()) continue;
    StringColumn cells = std::exchange(field.cells, {});
    Field& moved = context.fields.emplace_back(field);
    moved.cells = std::move(cells);
    moved.role = select_column_role(field, role, layout);
  }
  return context;
}

RowGrouping group_rows_by_sample(const TextTable& sheet, const LongLayout& layout,
                                 const table::Table& context,
                                 const std::vector<Series>& all_series) {
  std::set<std::string> key_headers;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    if (is_sample_key(layout.find_role(i).value_or(LongRole::other)))
      key_headers.insert(sheet.fields[i].header);
  }
  RowGrouping samples(context.row_count());
  const bool has_station =
      std::ranges::count(context.columns, table::ColumnRole::station, &table::Column::role) > 0;
  const auto is_sample_id = [](const table::Column& column) {
    return column.role == table::ColumnRole::identifier &&
           water::make_lookup_key(column.header).contains("sample");
  };
  // The analysis date replaces the sample date only if no column identifies the sample.
  const table::Column* time = context.find_time_column();
  if (time != nullptr && is_non_sampling_header(time->header) &&
      std::ranges::any_of(context.columns, is_sample_id))
    time = nullptr;
  for (const table::Column& column : context.columns) {
    const water::Determinand* determinand = column.role == table::ColumnRole::measurement
                                                ? water::identify_parameter(column).determinand
                                                : nullptr;
    const bool is_depth = determinand != nullptr && determinand->symbol == "depth";
    if (key_headers.contains(column.header) || is_depth ||
        column.role == table::ColumnRole::station || &column == time ||
        ((!has_station || time == nullptr) && is_sample_id(column)))
      samples = samples.refine(column);
  }
  // Without a time, a station's samples differ only in columns that no dialect lists.
  if (layout.is_exhaustive() && time != nullptr) return samples;
  std::vector<double> series_by_row(context.row_count());
  for (std::size_t i = 0; i < all_series.size(); ++i) {
    for (const Series::Batch& batch : all_series[i].batches) {
      for (const RowIndex row : batch.rows) series_by_row[row] = static_cast<double>(i);
    }
  }
  return refine_by_sample_columns(std::move(samples), context.columns, series_by_row);
}

// Keeps one row per sample, and only the columns that are constant within each sample.
void reduce_to_samples(table::Table& context, const RowGrouping& samples) {
  const std::vector<RowIndex> rows = samples.get_first_rows();
  std::vector<std::string> varying_headers;
  std::erase_if(context.columns, [&](const table::Column& column) {
    const bool varies = samples.refine(column).count > samples.count;
    if (varies) varying_headers.push_back(quote_truncated(column.header));
    return varies;
  });
  context.keep_rows(rows);
  for (table::Column& column : context.columns) column.raw_stats = column.compute_stats();
  if (varying_headers.empty()) return;
  context.notes.push_back(
      make_diagnostic({"varying_columns",
                       "Left out the columns that differ among one sample's results: {columns}."},
                      {{"columns", format_truncated_list(varying_headers)}}));
}

}  // namespace

table::Table pivot_long_table(TextTable sheet, const LongLayout& layout,
                              const ReadOptions& options) {
  filter_qc_rows(sheet, layout);
  apply_depth_units(sheet, layout, options);
  const QualifiedResults results = qualify_results(sheet, layout);
  std::vector<Series> all_series = find_series(sheet, layout, results);
  const ColumnParser parser = make_column_parser(sheet, options);
  ParseDiagnostics diagnostics;
  ReadOptions context_options = options;
  if (options.date_order == "auto" && !layout.dialect.date_order.empty())
    context_options.date_order = layout.dialect.date_order;
  table::Table table =
      parse_fields(extract_sample_fields(sheet, layout), context_options, diagnostics);
  const RowGrouping samples = group_rows_by_sample(sheet, layout, table, all_series);
  all_series = separate_methods(std::move(all_series), results.cells, samples,
                                {sheet, layout, table}, diagnostics.notes);
  check_shape(sheet.source, samples.count, all_series.size());
  table.notes.push_back(
      make_diagnostic({"long_format", "Read as {dialect}: {results} of {parameters} in {samples}."},
                      {{"dialect", layout.dialect.title},
                       {"results", format_count(sheet.row_count(), "result")},
                       {"parameters", format_count(all_series.size(), "parameter")},
                       {"samples", format_count(samples.count, "sample")}}));
  reduce_to_samples(table, samples);

  std::vector<AggregatedSeries> aggregated(all_series.size());
  parallel_for_isolated(all_series.size(), [&](std::size_t i) {
    aggregated[i] = aggregate_replicates(all_series[i], results.cells, samples, parser);
  });
  TokenCounter replicates;
  for (AggregatedSeries& series_column : aggregated) {
    if (series_column.replicate_count > 0)
      replicates.add(series_column.column.header, series_column.replicate_count);
    diagnostics.add(series_column.diagnostics);
    table.columns.push_back(std::move(series_column.column));
  }
  replicates.report(
      {"merged_replicates", "Merged replicates, as the mean of those detected: {counts}."},
      table.notes);
  diagnostics.report(table.notes);
  return table;
}

}  // namespace thalweg::io
