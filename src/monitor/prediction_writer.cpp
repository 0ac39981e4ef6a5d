#include "monitor/prediction_writer.hpp"

#include <algorithm>

#include "table/time.hpp"

namespace thalweg::monitor {

PredictionWriter::PredictionWriter(std::span<const pipeline::Model> models,
                                   const table::Table& first_batch, double horizon, bool is_json)
    : has_time_(first_batch.find_time_column() != nullptr),
      has_regression_(std::ranges::any_of(
          models, [](const pipeline::Model& model) { return model.class_names.empty(); })),
      horizon_(horizon),
      prediction_columns_(models) {
  for (const table::Column& column : first_batch.columns) {
    if (column.role == table::ColumnRole::station || column.role == table::ColumnRole::identifier)
      identifier_headers_.push_back(column.header);
  }
  std::vector<std::string> headers;
  if (has_time_) headers.push_back(first_batch.find_time_column()->header);
  headers.append_range(identifier_headers_);
  if (headers.empty()) headers.emplace_back("row");
  if (horizon > 0) headers.emplace_back("forecast_time");
  headers.append_range(prediction_columns_.get_headers());
  if (has_regression_) headers.insert(headers.end(), {"recent_rmse", "recent_coverage"});
  if (prediction_columns_.has_classes()) headers.emplace_back("recent_accuracy");
  if (is_json) {
    writer_.emplace<inference::JsonLinesWriter>(headers);
  } else {
    pending_headers_ = std::move(headers);
  }
}

std::vector<std::string> PredictionWriter::format_identifiers(const table::Table& samples,
                                                              RowIndex row) const {
  std::vector<std::string> values;
  const double time = samples.find_time_column() != nullptr
                          ? samples.find_time_column()->values[row]
                          : missing_value;
  if (has_time_) values.push_back(table::format_time_compact(time));
  for (const std::string& header : identifier_headers_) {
    const auto column = std::ranges::find(samples.columns, header, &table::Column::header);
    values.push_back(column == samples.columns.end() ? "" : column->format_cell(row));
  }
  if (values.empty()) values.push_back(std::to_string(samples.file_rows[row]));
  if (horizon_ > 0) values.push_back(table::format_time_compact(time + horizon_));
  return values;
}

void PredictionWriter::write_pending_header() {
  if (pending_headers_.empty()) return;
  auto& csv = std::get<CsvWriter>(writer_);
  for (const std::string& header : std::exchange(pending_headers_, {})) csv.write_text(header);
  csv.end_row();
}

void PredictionWriter::add_prediction(const table::Table& samples, RowIndex row,
                                      const std::string& target,
                                      const inference::Prediction& prediction,
                                      const MonitorStatus& status) {
  write_pending_header();
  const auto write_row = [&](auto& writer) {
    for (const std::string& value : format_identifiers(samples, row)) writer.write_text(value);
    prediction_columns_.write(writer, target, prediction);
    if (has_regression_) {
      writer.write_number(status.rmse)
          .write_number(prediction.is_class() ? missing_value : status.coverage);
    }
    if (prediction_columns_.has_classes())
      writer.write_number(prediction.is_class() ? status.coverage : missing_value);
    writer.end_row();
  };
  std::visit(write_row, writer_);
}

std::string PredictionWriter::take_output() {
  return std::visit([](auto& writer) { return writer.release(); }, writer_);
}

}  // namespace thalweg::monitor
