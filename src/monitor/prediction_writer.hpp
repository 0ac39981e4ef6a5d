#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "inference/prediction_writers.hpp"
#include "monitor/performance_monitor.hpp"

namespace thalweg::monitor {

// Formats the output of `watch`: the identifiers of a row, its prediction, and the model's recent
// scores. The first batch determines the identifier columns.
class PredictionWriter {
 public:
  PredictionWriter(std::span<const pipeline::Model> models, const table::Table& first_batch,
                   double horizon, bool is_json);

  void add_prediction(const table::Table& samples, RowIndex row, const std::string& target,
                      const inference::Prediction& prediction, const MonitorStatus& status);
  // Returns the lines added since the previous call.
  std::string take_output();

 private:
  std::vector<std::string> format_identifiers(const table::Table& samples, RowIndex row) const;
  void write_pending_header();

  bool has_time_, has_regression_;
  double horizon_;
  inference::PredictionColumns prediction_columns_;
  std::vector<std::string> identifier_headers_;
  // The CSV header, until it is written before the first prediction. Empty for JSON lines.
  std::vector<std::string> pending_headers_;
  std::variant<CsvWriter, inference::JsonLinesWriter> writer_;
};

}  // namespace thalweg::monitor
