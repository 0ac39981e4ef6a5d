// The output formats of a Prediction. Callers add the fields that identify its row.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "base/csv_writer.hpp"
#include "inference/json_lines_writer.hpp"
#include "inference/predictions.hpp"

namespace thalweg::inference {

// The columns that `predict` and `watch` share: target, predicted, lower, upper, flags, and the
// union of the probabilities that `models` give.
class PredictionColumns {
 public:
  explicit PredictionColumns(std::span<const pipeline::Model> models);

  std::vector<std::string> get_headers() const;
  bool has_classes() const { return !class_names_.empty(); }
  // Each appends one value per header to the current row of `writer`.
  void write(CsvWriter& writer, std::string_view target, const Prediction& prediction) const;
  void write(JsonLinesWriter& writer, std::string_view target, const Prediction& prediction) const;

 private:
  template <class Writer>
  void write_values(Writer& writer, std::string_view target, const Prediction& prediction) const;

  bool has_exceedance_ = false;
  std::vector<std::string> class_names_;
};

// Adds the members of the HTTP API's Prediction schema to the object `json`.
void write_prediction_json(const Prediction& prediction, nlohmann::json& json);

}  // namespace thalweg::inference
