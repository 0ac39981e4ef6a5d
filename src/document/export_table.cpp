#include "document/export_table.hpp"

#include "base/csv_writer.hpp"

namespace thalweg::document {

std::string ExportTable::to_csv() const {
  CsvWriter writer;
  for (const std::string& column : columns) writer.write_text(column);
  writer.end_row();
  writer.write_rows(row_count, 1024, [&](CsvWriter& row_writer, std::size_t i) {
    for (const Cell& cell : get_row(i)) {
      if (const auto* number = std::get_if<double>(&cell)) row_writer.write_number(*number);
      if (const auto* count = std::get_if<std::size_t>(&cell)) row_writer.write_integer(*count);
      if (const auto* text = std::get_if<std::string>(&cell)) row_writer.write_text(*text);
    }
    row_writer.end_row();
  });
  return writer.release();
}

Json ExportTable::to_json() const {
  std::vector<Json::array_t> arrays(columns.size());
  for (std::size_t i = 0; i < row_count; ++i) {
    const Row row = get_row(i);
    for (std::size_t column = 0; column < columns.size(); ++column)
      std::visit([&](const auto& cell) { arrays[column].emplace_back(cell); }, row[column]);
  }
  Json json = Json::object();
  for (std::size_t column = 0; column < columns.size(); ++column)
    json[columns[column]] = std::move(arrays[column]);
  return json;
}

}  // namespace thalweg::document
