#include <algorithm>

#include "base/parallel.hpp"
#include "io/columns/column_parser.hpp"
#include "io/columns/sample_time.hpp"
#include "io/columns/utc_offsets.hpp"
#include "io/parse/number_format_detection.hpp"
#include "table/time_zone.hpp"

namespace thalweg::io {

void ParseDiagnostics::add(const ParseDiagnostics& other) {
  missing.add(other.missing);
  not_detected.add(other.not_detected);
  notes.append_range(other.notes);
}

void ParseDiagnostics::report(std::vector<Diagnostic>& output_notes) const {
  missing.report({"missing_value_tokens", "Read as missing: {counts}."}, output_notes);
  not_detected.report(
      {"non_detects_without_limit", "Read as non-detects with no stated limit: {counts}."},
      output_notes);
  output_notes.append_range(notes);
}

ColumnParser make_column_parser(const TextTable& sheet, const ReadOptions& options) {
  ColumnParser parser{options, sheet.source,       sheet.file_rows,
                      {},      sheet.has_all_rows, sheet.code_evidence};
  if (const std::optional<NumberFormat> declared = find_declared_number_format(options.decimal)) {
    parser.number_format = *declared;
    return parser;
  }
  SeparatorCounts separator_counts;
  for (const Field& field : sheet.fields) {
    for (const std::string_view cell : field.cells.sample(500)) separator_counts.add(cell);
  }
  parser.number_format = detect_sheet_number_format(separator_counts, sheet.is_workbook);
  return parser;
}

table::Table parse_fields(TextTable sheet, const ReadOptions& options,
                          ParseDiagnostics& diagnostics) {
  const std::optional<SampleTimeFields> time_fields =
      find_sample_time(sheet, options, diagnostics.notes);
  const ColumnParser parser = make_column_parser(sheet, options);
  table::Table table{.source = sheet.source,
                     .columns = std::vector<table::Column>(sheet.fields.size())};
  std::vector<ParseDiagnostics> field_diagnostics(sheet.fields.size());
  std::vector<double> utc_offsets;
  parallel_for_isolated(sheet.fields.size(), [&](std::size_t i) {
    table.columns[i] = time_fields && time_fields->date_index == i
                           ? read_sample_time(parser, sheet.fields[i], *time_fields, utc_offsets,
                                              field_diagnostics[i])
                           : parser.parse_field(sheet.fields[i], field_diagnostics[i]);
    sheet.fields[i].cells = {};  // Frees the text early, to reduce peak memory.
  });
  for (const ParseDiagnostics& other : field_diagnostics) diagnostics.add(other);
  table.file_rows = std::move(sheet.file_rows);
  table.notes = std::move(sheet.notes);
  if (time_fields && table.columns[time_fields->date_index].type == table::ColumnType::time) {
    // `Table::time()` is the first time column, so move the sample time there.
    const auto sample_time = table.columns.begin() + time_fields->date_index;
    std::rotate(std::ranges::find(table.columns, table::ColumnType::time, &table::Column::type),
                sample_time, sample_time + 1);
  }
  if (!utc_offsets.empty()) table::set_utc_offsets(table, utc_offsets);
  if (sheet.has_all_rows) unify_utc_offsets(table);
  return table;
}

}  // namespace thalweg::io
