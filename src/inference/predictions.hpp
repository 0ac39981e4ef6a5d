// Applies saved models to a table of new samples, and returns values for a front end to format.
#pragma once

#include <string>
#include <vector>

#include "inference/model_router.hpp"
#include "pipeline/model_shap.hpp"

namespace thalweg::inference {

// The result for one row and target. Every output format is written from it.
struct Prediction {
  const pipeline::Model* model = nullptr;  // Null if the row has no prediction.
  double predicted = missing_value;        // For classification, the class index.
  double lower = missing_value, upper = missing_value, exceedance_probability = missing_value;
  std::vector<double> probabilities;  // One per class of `model`.
  std::vector<Flag> flags;
  // For classification: the 1-based rank by probability of the positive class. Ties go to the
  // earlier row.
  std::size_t priority = 0;

  bool is_class() const { return !probabilities.empty(); }
  const std::string& class_name() const;
  // Returns the probability of the class `name`, or NaN if the model has no such class.
  double get_probability(const std::string& name) const;
};

// Returns the predictions, indexed by target of `router` and then by row. Each is clamped to the
// target's physical bounds.
std::vector<std::vector<Prediction>> predict_rows(const ModelRouter& router);

// The SHAP values of one model's rows.
struct ShapBatch {
  // With `with_interactions`, there is one contribution per pair of inputs instead of per input.
  ShapBatch(const ModelInputs& model_inputs, bool with_interactions);

  // Return the offset and the factor by which clamping to the physical bounds changed prediction
  // `i`.
  double get_clamp_offset(std::size_t i) const;
  double get_clamp_factor(std::size_t i) const { return 1 + get_clamp_offset(i) / unclamped[i]; }

  const ModelInputs& inputs;
  std::vector<ml::Explanation> outputs;
  std::vector<double> unclamped;  // The sum of each row's contributions. Empty for classification.
};

}  // namespace thalweg::inference
