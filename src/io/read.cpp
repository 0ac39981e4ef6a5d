#include "io/read.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "io/agencies/agencies.hpp"
#include "io/aliases.hpp"
#include "io/checks/duplicates.hpp"
#include "io/checks/plausibility.hpp"
#include "io/columns/column_parser.hpp"
#include "io/columns/utc_offsets.hpp"
#include "io/join.hpp"
#include "io/layout/blocks.hpp"
#include "io/layout/certificate.hpp"
#include "io/layout/detect_layout.hpp"
#include "io/layout/qualifier.hpp"
#include "io/layout/separate_series.hpp"
#include "io/layout/unit_columns.hpp"
#include "io/long_format/pivot.hpp"
#include "io/source.hpp"
#include "io/stack.hpp"
#include "io/token_counter.hpp"
#include "platform/files.hpp"
#include "table/time_zone.hpp"
#include "water/quality_warnings.hpp"
#include "water/range_check.hpp"

namespace thalweg::io {
namespace {

table::Table read_wide_table(TextTable sheet, const ReadOptions& options,
                             const std::optional<std::vector<RowIndex>>& kept_rows) {
  convert_nerrs_flags(sheet);
  merge_qualifier_columns(sheet, options);
  if (options.long_columns != "no") merge_unit_columns(sheet);
  ParseDiagnostics diagnostics;
  table::Table table = parse_fields(std::move(sheet), options, diagnostics);
  require_plausible_layout(table, options);
  diagnostics.report(table.notes);
  parallel_for_isolated(table.columns.size(), [&](std::size_t i) {
    table.columns[i].raw_stats = table.columns[i].compute_stats();
  });
  if (kept_rows) table.keep_rows(*kept_rows);
  std::vector<std::optional<Diagnostic>> notes(table.columns.size());
  parallel_for_isolated(notes.size(), [&](std::size_t i) {
    notes[i] = water::mask_out_of_range_values(table.columns[i], table.file_rows);
  });
  for (const std::optional<Diagnostic>& note : notes) {
    if (note) table.notes.push_back(*note);
  }
  return table;
}

table::Table read_sheet(TextTable sheet, const ReadOptions& options) {
  apply_usgs_legend(sheet);
  const std::optional<std::vector<RowIndex>> kept_rows = find_usgs_water_rows(sheet);
  if (kept_rows && kept_rows->empty())
    throw_input_error("{} has no sample of water. {}", sheet.source,
                      format_message(sheet.notes.back()));
  const std::optional<LongLayout> layout = find_long_layout(sheet, options);
  if (!layout) return read_wide_table(std::move(sheet), options, kept_rows);
  if (kept_rows) sheet.keep_rows(*kept_rows);
  return pivot_long_table(std::move(sheet), *layout, options);
}

// Workbooks often have one sheet per station or year, identified only by the sheet's name.
void add_sheet_name_column(table::Table& table, const std::string& name) {
  if (std::ranges::count(table.columns, "sheet", &table::Column::header) > 0) return;
  table.columns.push_back({.header = "sheet",
                           .name = "sheet",
                           .type = table::ColumnType::category,
                           .role = table::ColumnRole::identifier,
                           .values = std::vector(table.row_count(), 0.0),
                           .labels = {name}});
}

void discard_unreadable_cells(table::Table& table) {
  for (table::Column& column : table.columns) {
    TokenCounter cells;
    for (const table::UnreadableCell& cell : column.unreadable) cells.add(cell.text);
    cells.report(
        {"skipped_unreadable_cells", "\"{column}\": unreadable, and taken as missing: {counts}."},
        table.notes, {{"column", column.header}});
    column.unreadable.clear();
  }
}

// Returns one table per block of `grid`. A non-empty `parameter` names the value columns.
std::vector<table::Table> read_grid(CellGrid grid, const std::string& parameter,
                                    ReadOptions options, CodeEvidence code_evidence,
                                    std::vector<Diagnostic>& notes) {
  if (std::optional<CellGrid> transposed = transpose_certificate(grid, options)) {
    grid = std::move(*transposed);
    options.transpose = false;
  }
  std::vector<table::Table> tables;
  for (CellGrid& section : split_rdb(std::move(grid))) {
    for (CellGrid& block : split_blocks(std::move(section), options, notes)) {
      std::vector<table::Table> series;
      for (TextTable& sheet : detect_layout(std::move(block), options)) {
        if (!parameter.empty()) name_values_after_sheet(sheet, parameter);
        sheet.code_evidence = code_evidence;
        series.push_back(read_sheet(std::move(sheet), options));
      }
      tables.push_back(join_tables(std::move(series)));
    }
  }
  return tables;
}

// Appends the tables of one file's grids to `tables`.
void read_file(std::vector<CellGrid> grids, const ReadOptions& options, CodeEvidence code_evidence,
               std::vector<table::Table>& tables, std::vector<Diagnostic>& notes) {
  if (is_sheet_per_parameter(grids, options)) {
    const std::vector<std::string> titles = map_to_vector(grids, get_sheet_title);
    std::vector<table::Table> parameters;
    parameters.reserve(grids.size());
    for (std::size_t i = 0; i < grids.size(); ++i)
      parameters.push_back(
          stack_tables(read_grid(std::move(grids[i]), titles[i], options, code_evidence, notes)));
    tables.push_back(join_tables(std::move(parameters)));
    notes.push_back(make_diagnostic(
        {"joined_sheets", "Joined the sheets {sheets}, each of which holds one parameter."},
        {{"sheets", format_truncated_list(map_to_vector(titles, quote_truncated))}}));
    return;
  }
  for (CellGrid& grid : grids) {
    const std::string name = grid.name;
    for (table::Table& table : read_grid(std::move(grid), "", options, code_evidence, notes)) {
      if (grids.size() > 1) add_sheet_name_column(table, name);
      tables.push_back(std::move(table));
    }
  }
}

// Stacks `tables`, and converts their times to a common UTC offset where they state offsets.
table::Table stack_with_common_offset(std::vector<table::Table> tables) {
  if (tables.size() == 1) return std::move(tables[0]);
  std::vector<std::string> sources_without_zone;
  for (const table::Table& table : tables) {
    if (table.find_time_column() != nullptr && !table::get_first_utc_offset(table))
      sources_without_zone.push_back(table.source);
  }
  table::Table table = stack_tables(std::move(tables));
  unify_utc_offsets(table);
  const std::optional<double> utc_offset = table::get_first_utc_offset(table);
  if (!utc_offset || sources_without_zone.empty()) return table;
  table.notes.push_back(make_diagnostic({"assumed_utc_offset",
                                         "The times in {sources} state no zone, and were taken to "
                                         "be {offset}; --time-zone gives theirs."},
                                        {{"sources", format_truncated_list(sources_without_zone)},
                                         {"offset", table::format_utc_offset(*utc_offset)}}));
  return table;
}

}  // namespace

table::Table read_table(std::span<const std::string> paths, const ReadOptions& options,
                        CodeEvidence code_evidence) {
  if (paths.empty())
    throw_input_error("There is no file to read. Name one, or \"-\" for standard input.");
  const std::string source = join(map_to_vector(paths, get_source_name));
  std::vector<table::Table> tables;
  std::vector<std::string> checksums;
  std::vector<Diagnostic> notes;
  for (const std::string& path : paths) {
    auto [grids, checksum] = load_source(path, options.encoding);
    checksums.push_back(std::move(checksum));
    if (options.duplicates != "keep" && std::ranges::count(checksums, checksums.back()) > 1) {
      notes.push_back(make_diagnostic(
          {"duplicate_file", "Passed over {source}, which is a copy of an earlier file."},
          {{"source", path}}));
      continue;
    }
    read_file(select_grids(std::move(grids), options, notes), options, code_evidence, tables,
              notes);
  }
  if (tables.empty())
    throw_input_error("{} has no rows of data. Check that it is the whole file.", source);
  remove_copied_tables(tables, options, notes);
  table::Table table = stack_with_common_offset(std::move(tables));
  table.source = source;
  table.checksum =
      checksums.size() == 1 ? checksums[0] : platform::compute_checksum(join(checksums));
  table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
  resolve_duplicate_rows(table, options);
  resolve_column_names(table);
  if (options.skip_unreadable) discard_unreadable_cells(table);
  parallel_for_isolated(table.columns.size(), [&](std::size_t i) {
    table.columns[i].notes = water::find_quality_warnings(table.columns[i], table.file_rows);
  });
  return table;
}

}  // namespace thalweg::io
