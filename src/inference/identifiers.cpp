#include "inference/identifiers.hpp"

#include <algorithm>

#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "io/columns/role.hpp"
#include "water/location.hpp"

namespace thalweg::inference {
namespace {

bool is_identifying(const table::Column& column) {
  if (column.role == table::ColumnRole::time || column.role == table::ColumnRole::station ||
      column.role == table::ColumnRole::identifier || column.role == table::ColumnRole::coordinate)
    return true;
  if (column.type == table::ColumnType::number) return false;
  // The reader gives coordinates such as 27°21'N, and long place names, roles that exclude them
  // from the inputs, so these are recognised by their header alone.
  return io::infer_role_from_header(column) == table::ColumnRole::coordinate ||
         water::is_location_column({.name = column.name, .type = table::ColumnType::category});
}

// Appends " #2" to a header that collides with a fixed output column, as the reader does for
// duplicates.
std::string make_unique_header(const std::string& header) {
  return header == "row" || header == "target" ? header + " #2" : header;
}

}  // namespace

std::vector<const table::Column*> find_identifier_columns(const table::Table& table) {
  std::vector<const table::Column*> columns;
  for (const table::Column& column : table.columns) {
    if (is_identifying(column)) columns.push_back(&column);
  }
  return columns;
}

IdentifierWriter::IdentifierWriter(const pipeline::Model& model, const table::Table& table) {
  const std::vector<std::string>& study_headers = model.identifiers;
  const auto find_in_study = [&](const table::Column* column) {
    return std::ranges::find(study_headers, normalize_name(column->header), normalize_name);
  };
  std::vector<const table::Column*> columns;
  for (const table::Column& column : table.columns) {
    // A short file may have too few rows to infer the role that the column had in the study.
    if (is_identifying(column) || find_in_study(&column) != study_headers.end())
      columns.push_back(&column);
  }
  std::ranges::sort(columns, {}, [&](const table::Column* column) {
    return std::pair(find_in_study(column), normalize_name(column->header));
  });
  fields_ = map_to_vector(columns, [&](const table::Column* column) {
    const auto in_study = find_in_study(column);
    return Field{make_unique_header(in_study == study_headers.end() ? column->header : *in_study),
                 column};
  });
}

std::vector<std::string> IdentifierWriter::get_coordinate_headers() const {
  return map_to_vector(
      filter_to_vector(
          fields_,
          [](const Field& field) { return field.column->role == table::ColumnRole::coordinate; }),
      &Field::header);
}

CsvWriter& IdentifierWriter::write_headers(CsvWriter& csv) const {
  for (const Field& field : fields_) csv.write_text(field.header);
  return csv;
}

CsvWriter& IdentifierWriter::write_row(CsvWriter& csv, RowIndex row) const {
  for (const auto& [header, column] : fields_) {
    // As text, a negative coordinate would get the apostrophe that guards against formulas.
    column->role == table::ColumnRole::coordinate ? csv.write_number(column->values[row])
                                                  : csv.write_text(column->format_cell(row));
  }
  return csv;
}

}  // namespace thalweg::inference
