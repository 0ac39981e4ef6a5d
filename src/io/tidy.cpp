#include <fmt/core.h>

#include "base/csv_writer.hpp"
#include "io/describe.hpp"
#include "water/header_parser.hpp"

namespace thalweg::io {

std::string format_tidy_header(const table::Column& column) {
  const std::string header_unit = water::parse_header(column.header).unit;
  // Omits the date pattern: output is ISO 8601.
  if (column.type == table::ColumnType::time && !header_unit.empty()) return column.name;
  if (column.unit.empty() || header_unit == column.unit) return column.header;
  return fmt::format("{} [{}]", column.name, column.unit);
}

namespace {

void write_cell(CsvWriter& csv, const table::Column& column, RowIndex row) {
  const bool is_number =
      column.type == table::ColumnType::number && !std::isnan(column.values[row]);
  is_number ? csv.write_number(column.values[row]) : csv.write_text(column.format_cell(row));
}

}  // namespace

std::string format_tidy_csv(const table::Table& table) {
  CsvWriter csv;
  for (const table::Column& column : table.columns) csv.write_text(format_tidy_header(column));
  csv.end_row();
  csv.write_rows(table.row_count(), 1024, [&](CsvWriter& chunk_writer, RowIndex row) {
    for (const table::Column& column : table.columns) write_cell(chunk_writer, column, row);
    chunk_writer.end_row();
  });
  return csv.release();
}

}  // namespace thalweg::io
