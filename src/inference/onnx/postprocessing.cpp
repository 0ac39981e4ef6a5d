#include <boost/math/distributions/normal.hpp>

#include "base/sequence.hpp"
#include "inference/onnx/stages.hpp"

namespace thalweg::inference::onnx {
namespace {

// Returns the empirical CDF at `error`, interpolated linearly between the stored quantiles
// `errors`.
Tensor evaluate_empirical_cdf(const std::vector<double>& errors, const Tensor& error) {
  const Constant list(errors);
  const double last = errors.size() - 1;
  const Tensor count_at_or_below =
      sum_per_row(cast(error >= error.graph->add_constant(list), DataType::float64));
  const Tensor upper_index = minimum(maximum(count_at_or_below, 1), last),
               upper_error = gather_constant(list, upper_index);
  const Tensor fractional_rank =
      upper_index - (upper_error - error) / (upper_error - gather_constant(list, upper_index - 1));
  return where(count_at_or_below < 1, 0,
               where(count_at_or_below > last, 1, fractional_rank / last));
}

Tensor compute_exceedance_probability(const ml::ConformalInterval& interval,
                                      const Tensor& predicted, const Tensor& residual_scale) {
  const auto compute_cdf = [&](double value) {
    return evaluate_empirical_cdf(interval.residual_quantiles,
                                  (value - predicted) / residual_scale);
  };
  const Tensor probability =
      (std::isnan(interval.lower_limit) ? 0 : compute_cdf(interval.lower_limit)) +
      (std::isnan(interval.upper_limit) ? 0 : 1 - compute_cdf(interval.upper_limit));
  return minimum(maximum(probability, interval.min_probability), 1 - interval.min_probability);
}

Tensor compute_distribution_quantile(const pipeline::Model& model,
                                     const DistributionTensors& distribution, double probability) {
  Tensor bound = distribution.location +
                 quantile(boost::math::normal(), probability) * bounded_exp(distribution.log_scale);
  if (distribution.is_log_normal) bound = bounded_exp(bound);
  return model.postprocessor.scale.is_log ? bounded_exp(bound) : bound;
}

}  // namespace

Tensor clamp_to_bounds(const ml::ConformalInterval& interval, const Tensor& value) {
  return minimum(maximum(value, interval.min_value), interval.max_value);
}

RegressionTensors postprocess_regression(const pipeline::Model& model,
                                         const RawPredictionTensors& raw,
                                         const std::optional<Tensor>& error_factors) {
  const ml::TargetScale& scale = model.postprocessor.scale;
  const ml::ConformalInterval& interval = model.postprocessor.interval;
  RegressionTensors predictions{scale.is_log ? scale.smearing * bounded_exp(raw.values)
                                             : raw.values};
  const Tensor& predicted = predictions.predicted;
  Tensor residual_scale = interval.scale_intercept + interval.scale_slope * op("Abs", {predicted});
  if (raw.ensemble_stddev)
    residual_scale = residual_scale * (1 + interval.stddev_coefficient * *raw.ensemble_stddev);
  if (error_factors) residual_scale = residual_scale * *error_factors;
  if (interval.is_calibrated()) {
    const Tensor lower = clamp_to_bounds(interval,
                                         predicted - interval.lower_quantile * residual_scale),
                 upper = clamp_to_bounds(interval,
                                         predicted + interval.upper_quantile * residual_scale);
    const Tensor may_be_undetected = lower < interval.detection_limit;
    predictions.lower = where(may_be_undetected, minimum(lower, 0), lower);
    predictions.upper = where(may_be_undetected, maximum(upper, interval.detection_limit), upper);
  } else if (raw.distribution) {
    const auto compute_bound = [&](double probability) {
      const Tensor bound = compute_distribution_quantile(model, *raw.distribution, probability);
      return clamp_to_bounds(
          interval, error_factors ? bound + (*error_factors - 1) * (bound - predicted) : bound);
    };
    predictions.lower = compute_bound((1 - interval.level) / 2);
    predictions.upper = compute_bound((1 + interval.level) / 2);
  }
  if (interval.has_limit() && interval.residual_quantiles.size() >= 2)
    predictions.exceedance_probability =
        compute_exceedance_probability(interval, predicted, residual_scale);
  return predictions;
}

Tensor calibrate_probabilities(const ml::Calibration& calibration, const Tensor& raw,
                               const std::optional<Tensor>& temperatures) {
  const Tensor logits =
      calibration.slope *
          (calibration.input_is_probability ? op("Log", {raw + calibration.epsilon}) : raw) +
      raw.graph->add_constant(Constant(calibration.offsets));
  return op("Softmax", {temperatures ? logits / *temperatures : logits});
}

Tensor apply_decision_rule(const ml::DecisionRule& decision, const Tensor& probabilities) {
  constexpr double tie_factor = 1 + 1e-9;
  const auto get_weighted_probability = [&](std::size_t i) {
    return select_column(probabilities, i) * decision.weights[i];
  };
  const bool has_threshold = !std::isnan(decision.threshold);
  Tensor best_class = 0, best_score = -1;
  for (std::size_t i = 0; i < decision.weights.size(); ++i) {
    if (i == decision.positive_class && has_threshold) continue;
    const Tensor score = get_weighted_probability(i);
    const Tensor is_better =
        score > (best_score.graph == nullptr ? best_score : tie_factor * best_score);
    best_class = where(is_better, i, best_class);
    best_score = where(is_better, score, best_score);
  }
  if (has_threshold) {
    return where(select_column(probabilities, decision.positive_class) >= decision.threshold,
                 decision.positive_class, best_class);
  }
  if (decision.cost_ratio <= 1) return best_class;
  const Tensor is_close =
      op("Equal", {best_class, Tensor(decision.adjacent_class)}) &&
      decision.cost_ratio * get_weighted_probability(decision.positive_class) >= best_score;
  return where(is_close, decision.positive_class, best_class);
}

}  // namespace thalweg::inference::onnx
