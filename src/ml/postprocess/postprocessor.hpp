// Converts raw predictions (one per row for regression, one per class for classification) to final
// predictions. A `Postprocessor` is fitted on out-of-fold raw predictions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ml/postprocess/conformal_interval.hpp"
#include "ml/predictors/task_type.hpp"

namespace thalweg::ml {

// The target transform of a regression model. The exponential of a mean log underestimates the
// mean, and the `smearing` factor corrects that bias.
struct TargetScale {
  bool is_log = false;
  double smearing = 1;

  std::vector<double> inverse_transform(std::vector<double> values) const;
};

// Probability calibration: softmax(`slope` * logit + `offsets`).
struct Calibration {
  std::vector<double> offsets;  // One per class; empty for regression.
  double slope = 1;
  // If true, raw predictions are probabilities, which may be 0, so the logit is log(raw +
  // `epsilon`).
  bool input_is_probability = false;
  double epsilon = 1e-30;

  double to_logit(double raw) const { return input_is_probability ? std::log(raw + epsilon) : raw; }
  std::vector<double> compute_probabilities(std::vector<double> raw) const;
};

// Applies softmax in place to each row of `class_count` logits.
void softmax_rows(std::span<double> values, std::size_t class_count);

// Chooses the class with the greatest probability * weight. If `threshold` is set, `positive_class`
// is chosen if and only if its probability is at least `threshold`.
struct DecisionRule {
  std::vector<double> weights;
  std::size_t positive_class = 0;
  double threshold = missing_value;
  // Against `adjacent_class`, the weight of `positive_class` is multiplied by `cost_ratio`.
  std::size_t adjacent_class = 0;
  double cost_ratio = 1;

  std::vector<double> predict_labels(std::span<const double> probabilities) const;
};

struct PredictionBatch {
  std::vector<double> predicted;      // For classification, the class index.
  std::vector<double> lower, upper;   // NaN if there is no interval.
  std::vector<double> probabilities;  // For classification; row-major.
  // The class indices under each of `Postprocessor::comparison_rules`.
  std::vector<std::vector<double>> labels_by_rule;

  std::vector<double> exceedance_probability;  // Empty unless the interval has a limit.

  // Returns the predictions at the indices `rows`.
  PredictionBatch select_rows(std::span<const std::size_t> rows) const;
  // Sets the bounds and the exceedance probability of `row`, for residuals `error_factor` times as
  // large as those that `interval` was calibrated on.
  void set_interval(std::size_t row, const ConformalInterval& interval, double ensemble_stddev,
                    double error_factor = 1);
};

PredictionBatch make_interval_predictions(std::vector<double> predicted,
                                          const ConformalInterval& interval,
                                          std::span<const double> ensemble_stddevs = {});

struct Postprocessor {
  TargetScale scale;
  ConformalInterval interval;
  Calibration calibration;
  DecisionRule decision_rule;
  std::vector<DecisionRule> comparison_rules;  // Only for evaluation; not saved.

  std::size_t class_count() const { return calibration.offsets.size(); }
  TaskType task_type() const { return get_task_type(class_count()); }
  // Returns the final predictions. For classification, `temperatures` is empty or has the divisor
  // of each row's logits.
  PredictionBatch apply(std::vector<double> raw, std::span<const double> ensemble_stddevs = {},
                        std::span<const double> temperatures = {}) const;
};

}  // namespace thalweg::ml
