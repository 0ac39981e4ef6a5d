#include "model_selection/calibration/interval.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sequence.hpp"
#include "ml/learners/learner.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::model_selection {
namespace {

constexpr double interval_half_life = 0.25, stddev_scale_fraction = 0.25;
constexpr std::size_t stored_quantile_count = 201, min_errors_per_tail = 3;

class WeightedErrorDistribution {
 public:
  WeightedErrorDistribution(const std::vector<double>& errors, std::span<const double> weights) {
    auto pairs = map_to_vector(make_indices(errors.size()),
                               [&](RowIndex i) { return std::pair(errors[i], weights[i]); });
    std::ranges::sort(pairs, {}, &Pair::first);
    sorted_ = map_to_vector(pairs, &Pair::first);
    weights_ = map_to_vector(pairs, &Pair::second);
    accumulate_weights();
  }

  WeightedErrorDistribution negate() && {
    std::ranges::reverse(sorted_);
    std::ranges::reverse(weights_);
    std::ranges::transform(sorted_, sorted_.begin(), std::negate());
    accumulate_weights();
    return std::move(*this);
  }

  // Counts the next sample with the maximum weight, 1, since its error may be the largest.
  double get_conformal_quantile(double probability) const {
    return get_error_at_weight(probability * (cumulative_weights_.back() + 1));
  }
  double get_quantile(double probability) const {
    return get_error_at_weight(probability * cumulative_weights_.back());
  }

 private:
  using Pair = std::pair<double, double>;

  void accumulate_weights() {
    cumulative_weights_.resize(weights_.size());
    std::partial_sum(weights_.begin(), weights_.end(), cumulative_weights_.begin());
  }

  double get_error_at_weight(double cumulative_weight) const {
    const std::size_t index =
        std::ranges::lower_bound(cumulative_weights_, cumulative_weight - 1e-9) -
        cumulative_weights_.begin();
    return sorted_[std::min(index, sorted_.size() - 1)];
  }

  std::vector<double> sorted_, weights_, cumulative_weights_;
};

std::vector<double> compute_normalized_errors(const ml::ConformalInterval& interval,
                                              const OutOfFoldPredictions& rows) {
  return map_to_vector(make_indices(rows.observed.size()), [&](RowIndex i) {
    return (rows.observed[i] - rows.predicted[i]) /
           interval.compute_residual_scale(
               rows.predicted[i], rows.ensemble_stddevs.empty() ? 0 : rows.ensemble_stddevs[i]);
  });
}

// With enough errors each tail gets its own quantile, because concentration errors are
// right-skewed.
void set_bounds(ml::ConformalInterval& interval, std::vector<double> errors,
                std::span<const double> weights) {
  const double tail_probability = (1 - interval.level) / 2;
  if (tail_probability * (errors.size() + 1) < min_errors_per_tail) {
    for (double& error : errors) error = std::abs(error);
    interval.lower_quantile = interval.upper_quantile =
        WeightedErrorDistribution(errors, weights).get_conformal_quantile(interval.level);
    return;
  }
  WeightedErrorDistribution sorted(errors, weights);
  interval.upper_quantile = std::max(sorted.get_conformal_quantile(1 - tail_probability), 0.0);
  interval.lower_quantile =
      std::max(std::move(sorted).negate().get_conformal_quantile(1 - tail_probability), 0.0);
}

double compute_total_interval_score(const ml::ConformalInterval& interval,
                                    const OutOfFoldPredictions& rows,
                                    std::span<const double> weights) {
  const ml::PredictionBatch predictions = ml::make_interval_predictions(
      {rows.predicted.begin(), rows.predicted.end()}, interval, rows.ensemble_stddevs);
  double total = 0;
  for (std::size_t i = 0; i < weights.size(); ++i)
    total += weights[i] * ml::compute_interval_score(rows.observed[i], predictions.lower[i],
                                                     predictions.upper[i], interval.level);
  return total;
}

void store_error_quantiles(ml::ConformalInterval& interval, const OutOfFoldPredictions& rows,
                           std::span<const double> weights) {
  const WeightedErrorDistribution errors(compute_normalized_errors(interval, rows), weights);
  for (std::size_t i = 0; i < stored_quantile_count; ++i)
    interval.residual_quantiles.push_back(errors.get_quantile(i / (stored_quantile_count - 1.0)));
  interval.min_probability = 0.5 / (std::accumulate(weights.begin(), weights.end(), 0.0) + 1);
}

}  // namespace

ml::ConformalInterval calibrate_interval(ml::ConformalInterval interval,
                                         const OutOfFoldPredictions& rows) {
  return calibrate_interval(
      std::move(interval), rows,
      ml::compute_decay_weights(rows.observed.size(),
                                rows.is_in_time_order ? interval_half_life : HUGE_VAL));
}

ml::ConformalInterval calibrate_interval(ml::ConformalInterval interval,
                                         const OutOfFoldPredictions& rows,
                                         std::span<const double> weights, bool is_proportional) {
  const std::size_t count = rows.observed.size();
  if (count == 0 || (count + 1) * interval.level > count + 1e-9) return interval;
  double mean_magnitude = 0, total = 0;
  for (std::size_t i = 0; i < count; ++i)
    mean_magnitude +=
        (std::abs(rows.predicted[i]) - mean_magnitude) * weights[i] / (total += weights[i]);
  if (const double median_stddev = stats::compute_sample_quantile(
          {rows.ensemble_stddevs.begin(), rows.ensemble_stddevs.end()}, 0.5);
      median_stddev > 0)
    interval.stddev_coefficient =
        stddev_scale_fraction / (1 - stddev_scale_fraction) / median_stddev;

  ml::ConformalInterval best = interval;
  double min_score = HUGE_VAL;
  for (const double fraction :
       is_proportional ? std::vector{1.0} : std::vector{0.0, 0.25, 0.5, 0.75, 0.9, 0.97}) {
    interval.scale_intercept = 1 - fraction;
    interval.scale_slope = mean_magnitude > 0 ? fraction / mean_magnitude : 0;
    set_bounds(interval, compute_normalized_errors(interval, rows), weights);
    const double score = compute_total_interval_score(interval, rows, weights);
    if (score < min_score) best = interval;
    min_score = std::min(min_score, score);
  }
  store_error_quantiles(best, rows, weights);
  return best;
}

}  // namespace thalweg::model_selection
