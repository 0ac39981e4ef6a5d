#include "ml/metrics/regression_metrics.hpp"

#include <algorithm>
#include <cmath>

namespace thalweg::ml {
namespace {

double compute_mean_of_terms(std::size_t count, auto get_term) {
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += get_term(i);
  return stats::divide_or_nan(sum, count);
}

}  // namespace

double compute_rmse(std::span<const double> observed, std::span<const double> predicted) {
  return std::sqrt(compute_mean_of_terms(observed.size(), [&](std::size_t i) {
    return (predicted[i] - observed[i]) * (predicted[i] - observed[i]);
  }));
}

double compute_interval_score(double observed, double lower, double upper, double level) {
  return upper - lower + 2 / (1 - level) * std::max({lower - observed, observed - upper, 0.0});
}

std::vector<Score> compute_regression_scores(std::string_view partition,
                                             std::span<const double> observed,
                                             std::span<const double> clamped,
                                             const PredictionBatch& predictions, double level) {
  const std::span<const double> predicted = predictions.predicted;
  const std::size_t count = observed.size();
  const stats::Moments observed_moments = stats::Moments::compute(observed),
                       predicted_moments = stats::Moments::compute(predicted);
  const double rmse = compute_rmse(clamped, predicted),
               r = stats::compute_correlation(observed, predicted);
  const double efficiency =
      1 - stats::divide_or_nan(rmse * rmse * count, observed_moments.sum_squared_deviations);
  const double stddev_ratio = std::sqrt(stats::divide_or_nan(
      predicted_moments.sum_squared_deviations, observed_moments.sum_squared_deviations));
  const double mean_ratio = stats::divide_or_nan(predicted_moments.mean, observed_moments.mean);

  std::vector<Score> scores;
  const auto add_score = [&](const char* metric, double value) {
    scores.push_back({std::string(partition), metric, value});
  };
  add_score("rmse", rmse);
  add_score("mae", compute_mean_of_terms(
                       count, [&](std::size_t i) { return std::abs(predicted[i] - clamped[i]); }));
  add_score("mse", rmse * rmse);
  add_score("r", r);
  add_score("r2", efficiency);
  add_score("nse", efficiency);
  add_score("kge", 1 - std::sqrt(std::pow(r - 1, 2) + std::pow(stddev_ratio - 1, 2) +
                                 std::pow(mean_ratio - 1, 2)));
  add_score("pbias", 100 * (mean_ratio - 1));
  add_score("cvrmse", 100 * stats::divide_or_nan(rmse, observed_moments.mean));
  if (predictions.lower.empty() || std::isnan(predictions.lower[0])) return scores;
  add_score("coverage", compute_mean_of_terms(count, [&](std::size_t i) {
              return predictions.lower[i] <= clamped[i] && clamped[i] <= predictions.upper[i];
            }));
  add_score("interval_score", compute_mean_of_terms(count, [&](std::size_t i) {
              return compute_interval_score(clamped[i], predictions.lower[i], predictions.upper[i],
                                            level);
            }));
  return scores;
}

}  // namespace thalweg::ml
