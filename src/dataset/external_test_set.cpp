#include "dataset/external_test_set.hpp"

#include <unordered_map>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/columns.hpp"
#include "inference/note_prefix.hpp"
#include "io/read.hpp"
#include "platform/files.hpp"
#include "water/match.hpp"

namespace thalweg::dataset {
namespace {

table::Column find_matching_column(const table::Column& column, const table::Table& table,
                                   const table::Table& external_table) {
  if (&column == table.find_time_column() && external_table.find_time_column() != nullptr)
    return *external_table.find_time_column();
  if (std::optional<table::Column> match =
          water::match_column(external_table, column.header, column.name, column.unit))
    return std::move(*match);
  throw_input_error("{} has no column \"{}\". Add it, or leave it out with --ignore.",
                    external_table.source, column.header);
}

void append_labels(table::Column& column, const table::Column& appended) {
  std::unordered_map<std::string, double> index_by_label;
  for (std::size_t i = 0; i < column.labels.size(); ++i)
    index_by_label.emplace(column.labels[i], i);
  for (RowIndex row = 0; row < appended.values.size(); ++row) {
    const std::string text = appended.format_cell(row);
    if (!text.empty() && index_by_label.emplace(text, column.labels.size()).second)
      column.labels.push_back(text);
    column.values.push_back(text.empty() ? missing_value : index_by_label[text]);
  }
}

void append_numbers(table::Column& column, const table::Column& appended) {
  const RowIndex first_row = column.values.size();
  for (const auto& [row, text] : appended.unreadable)
    column.unreadable.push_back({first_row + row, text});
  for (RowIndex row = 0; row < appended.values.size(); ++row) {
    const bool is_compatible =
        appended.type == column.type || appended.get_measurement(row).is_missing();
    if (!is_compatible) column.unreadable.push_back({first_row + row, appended.format_cell(row)});
    column.push_back(is_compatible ? appended.get_measurement(row) : Measurement{});
  }
}

}  // namespace

ExternalTestSet append_external_test_set(table::Table& table, const std::string& path,
                                         const io::ReadOptions& options) {
  const table::Table external_table = io::read_table({&path, 1}, options);
  ExternalTestSet external_test{get_file_name(path), make_indices(external_table.row_count())};
  for (RowIndex& row : external_test.rows) row += table.row_count();
  for (table::Column& column : table.columns) {
    table::Column appended{.type = column.type,
                           .values = std::vector(external_table.row_count(), missing_value)};
    try {
      appended = find_matching_column(column, table, external_table);
    } catch (const InputError& error) {
      external_test.column_errors[column.header] = error.what();
    }
    column.type == table::ColumnType::number || column.type == table::ColumnType::time
        ? append_numbers(column, appended)
        : append_labels(column, appended);
    column.notes.append_range(inference::prefix_with_file(appended.notes, external_test.name));
  }
  table.origins.push_back({static_cast<RowIndex>(table.row_count()), external_table.source});
  table.file_rows.append_range(external_table.file_rows);
  table.notes.append_range(inference::prefix_with_file(external_table.notes, external_test.name));
  table.checksum = platform::compute_checksum(table.checksum + external_table.checksum);
  return external_test;
}

}  // namespace thalweg::dataset
