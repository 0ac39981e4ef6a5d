#include "model_selection/calibration/smearing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/sequence.hpp"
#include "ml/learners/learner.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {

ml::TargetScale fit_target_scale(bool is_log, std::span<const double> observed,
                                 std::span<const double> predicted, bool is_in_time_order) {
  if (!is_log || std::ranges::max(observed) <= 0) return {is_log};
  std::vector<double> errors = stats::log_transform(observed);
  std::ranges::transform(errors, predicted, errors.begin(), std::minus());
  // One outlier would dominate the mean of exponentials, so clip the residuals at three times the
  // 90th percentile of their absolute deviations: about five standard deviations.
  const double median = stats::compute_sample_quantile(errors, 0.5);
  const double max_deviation =
      3 * stats::compute_sample_quantile(
              map_to_vector(errors, [&](double error) { return std::abs(error - median); }), 0.9);
  for (double& error : errors)
    error = std::clamp(error, median - max_deviation, median + max_deviation);
  // Centre the residuals: their mean reflects a shift in the holdout rows, not retransformation
  // bias.
  const std::vector<double> weights =
      ml::compute_decay_weights(errors.size(), is_in_time_order ? 0.15 : HUGE_VAL);
  const auto compute_weighted_mean = [&](std::span<const double> values) {
    return ml::TrainingSet{.target = values, .weights = weights}.compute_target_mean();
  };
  const double mean = compute_weighted_mean(errors);
  return {true, compute_weighted_mean(
                    map_to_vector(errors, [&](double error) { return std::exp(error - mean); }))};
}

}  // namespace thalweg::model_selection
