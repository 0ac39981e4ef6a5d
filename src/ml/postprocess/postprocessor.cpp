#include "ml/postprocess/postprocessor.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "ml/predictors/ensemble.hpp"

namespace thalweg::ml {

std::vector<double> TargetScale::inverse_transform(std::vector<double> values) const {
  for (double& value : values) value = is_log ? smearing * bounded_exp(value) : value;
  return values;
}

void softmax_rows(std::span<double> values, std::size_t class_count) {
  for (std::size_t first = 0; first < values.size(); first += class_count) {
    const std::span<double> row = values.subspan(first, class_count);
    double max_logit = row[0];
    for (const double value : row) max_logit = value > max_logit ? value : max_logit;
    double total = 0;
    for (double& value : row) total += value = std::exp(value - max_logit);
    for (double& value : row) value /= total;
  }
}

std::vector<double> Calibration::compute_probabilities(std::vector<double> raw) const {
  const bool is_fitted =
      slope != 1 || std::ranges::any_of(offsets, [](double offset) { return offset != 0; });
  if (input_is_probability && !is_fitted) return raw;
  for (std::size_t i = 0; i < raw.size(); ++i)
    raw[i] = slope * to_logit(raw[i]) + offsets[i % offsets.size()];
  softmax_rows(raw, offsets.size());
  return raw;
}

std::vector<double> DecisionRule::predict_labels(std::span<const double> probabilities) const {
  // A model that predicts only the class priors ties all weighted probabilities, up to rounding.
  constexpr double tie_tolerance = 1 + 1e-9;
  const std::size_t class_count = weights.size();
  return map_to_vector(
      make_indices(probabilities.size() / class_count), [&](std::size_t row) -> double {
        const double* class_probabilities = &probabilities[row * class_count];
        if (class_probabilities[positive_class] >= threshold) return positive_class;
        std::size_t best = class_count;
        for (std::size_t i = 0; i < class_count; ++i) {
          if (i == positive_class && !std::isnan(threshold)) continue;
          if (best == class_count || class_probabilities[i] * weights[i] >
                                         tie_tolerance * class_probabilities[best] * weights[best])
            best = i;
        }
        const bool prefers_positive =
            best == adjacent_class && cost_ratio > 1 &&
            cost_ratio * class_probabilities[positive_class] * weights[positive_class] >=
                class_probabilities[best] * weights[best];
        return prefers_positive && std::isnan(threshold) ? positive_class : best;
      });
}

PredictionBatch PredictionBatch::select_rows(std::span<const std::size_t> rows) const {
  PredictionBatch subset{gather(predicted, rows), gather(lower, rows), gather(upper, rows)};
  for (const std::size_t row : rows) {
    const std::size_t class_count = probabilities.size() / predicted.size();
    subset.probabilities.append_range(
        std::span(probabilities).subspan(row * class_count, class_count));
  }
  subset.labels_by_rule = map_to_vector(
      labels_by_rule, [&](const std::vector<double>& labels) { return gather(labels, rows); });
  if (!exceedance_probability.empty())
    subset.exceedance_probability = gather(exceedance_probability, rows);
  return subset;
}

void PredictionBatch::set_interval(std::size_t row, const ConformalInterval& interval,
                                   double ensemble_stddev, double error_factor) {
  const double value = predicted[row],
               residual_scale =
                   error_factor * interval.compute_residual_scale(value, ensemble_stddev);
  lower[row] = interval.clamp_to_bounds(value - interval.lower_quantile * residual_scale);
  upper[row] = interval.clamp_to_bounds(value + interval.upper_quantile * residual_scale);
  if (lower[row] < interval.detection_limit) {
    lower[row] = std::min(lower[row], 0.0);
    upper[row] = std::max(upper[row], interval.detection_limit);
  }
  if (!exceedance_probability.empty())
    exceedance_probability[row] =
        interval.compute_exceedance_probability(value, ensemble_stddev, error_factor);
}

PredictionBatch make_interval_predictions(std::vector<double> predicted,
                                          const ConformalInterval& interval,
                                          std::span<const double> ensemble_stddevs) {
  const std::size_t row_count = predicted.size();
  PredictionBatch predictions{std::move(predicted), std::vector(row_count, missing_value),
                              std::vector(row_count, missing_value)};
  if (interval.has_limit()) predictions.exceedance_probability.resize(row_count);
  for (std::size_t row = 0; row < row_count; ++row)
    predictions.set_interval(row, interval, ensemble_stddevs.empty() ? 0 : ensemble_stddevs[row]);
  return predictions;
}

PredictionBatch Postprocessor::apply(std::vector<double> raw,
                                     std::span<const double> ensemble_stddevs,
                                     std::span<const double> temperatures) const {
  if (task_type() == TaskType::regression)
    return make_interval_predictions(scale.inverse_transform(std::move(raw)), interval,
                                     ensemble_stddevs);
  std::vector<double> probabilities = calibration.compute_probabilities(std::move(raw));
  for (std::size_t row = 0; row < temperatures.size(); ++row) {
    if (temperatures[row] == 1) continue;
    const std::span logits = std::span(probabilities).subspan(row * class_count(), class_count());
    for (double& logit : logits) logit = std::log(logit) / temperatures[row];
    softmax_rows(logits, class_count());
  }
  PredictionBatch predictions =
      make_interval_predictions(decision_rule.predict_labels(probabilities), {});
  predictions.labels_by_rule = map_to_vector(comparison_rules, [&](const DecisionRule& rule) {
    return rule.predict_labels(probabilities);
  });
  predictions.probabilities = std::move(probabilities);
  return predictions;
}

}  // namespace thalweg::ml
