#include "pipeline/shap_output_scale.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace thalweg::pipeline {
namespace {

// Returns (a - b) / (log a - log b) for positive `a` and `b`. Scaling by it divides a change among
// its causes in the same proportions as the change in the log (Ang 2005).
double compute_logarithmic_mean(double a, double b) {
  const double relative_difference = (a - b) / b;
  return relative_difference == 0
             ? b
             : (a - b) / (std::abs(relative_difference) < 0.5 ? std::log1p(relative_difference)
                                                              : std::log(a / b));
}

void scale_row(ml::Explanation& explanation, std::size_t row, double factor) {
  for (std::vector<double>& contributions : explanation.contributions) contributions[row] *= factor;
}

// Additive contributions on the log scale are multiplicative factors of the prediction.
void convert_from_log_scale(ml::Explanation& explanation, const std::vector<double>& predicted,
                            const ml::TargetScale& scale) {
  explanation.method += ", on the log scale";
  explanation.base_value = scale.inverse_transform({explanation.base_value})[0];
  explanation.standard_error *= explanation.base_value;
  explanation.factors = explanation.contributions;
  for (std::vector<double>& factors : explanation.factors) {
    for (double& factor : factors) factor = std::exp(factor);
  }
  for (std::size_t row = 0; row < predicted.size(); ++row)
    scale_row(explanation, row, compute_logarithmic_mean(predicted[row], explanation.base_value));
}

void convert_to_logits(ml::Explanation& explanation, std::size_t class_index,
                       std::span<const double> raw, const ml::Calibration& calibration) {
  const std::size_t class_count = calibration.offsets.size();
  for (std::size_t row = 0; row < raw.size() / class_count; ++row) {
    const double probability = raw[row * class_count + class_index] + calibration.epsilon;
    scale_row(
        explanation, row,
        calibration.slope / (calibration.input_is_probability
                                 ? compute_logarithmic_mean(
                                       probability, explanation.base_value + calibration.epsilon)
                                 : 1));
  }
  explanation.base_value = calibration.slope * calibration.to_logit(explanation.base_value) +
                           calibration.offsets[class_index];
  if (calibration.input_is_probability)
    explanation.method += ", on the votes and rescaled to log-odds";
}

// Converts each of two classes' logits to its log-odds against the other class.
void convert_to_binary_log_odds(ml::Explanation& first, ml::Explanation& second) {
  const auto take_differences = [](double& a, double& b) {
    b -= a;
    a = 0 - b;
  };
  take_differences(first.base_value, second.base_value);
  for (std::size_t feature = 0; feature < first.contributions.size(); ++feature) {
    for (std::size_t row = 0; row < first.contributions[feature].size(); ++row)
      take_differences(first.contributions[feature][row], second.contributions[feature][row]);
  }
}

}  // namespace

std::vector<ml::Explanation> transform_shap_to_output_scale(std::vector<ml::Explanation> raw,
                                                            const Model& model,
                                                            const Matrix& rows) {
  const ml::Postprocessor& postprocessor = model.postprocessor;
  if (!postprocessor.scale.is_log && postprocessor.task_type() == ml::TaskType::regression)
    return raw;
  const std::vector<double> values = model.predictor.predict(rows);
  if (postprocessor.scale.is_log)
    convert_from_log_scale(raw[0], postprocessor.scale.inverse_transform(values),
                           postprocessor.scale);
  for (std::size_t class_index = 0; class_index < postprocessor.class_count(); ++class_index)
    convert_to_logits(raw[class_index], class_index, values, postprocessor.calibration);
  if (postprocessor.class_count() == 2) convert_to_binary_log_odds(raw[0], raw[1]);
  return raw;
}

}  // namespace thalweg::pipeline
