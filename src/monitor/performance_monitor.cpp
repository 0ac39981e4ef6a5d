#include "monitor/performance_monitor.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>

#include "base/sequence.hpp"

namespace thalweg::monitor {
namespace {

constexpr DiagnosticKind widened_interval{"widened_interval", "interval widened by recent errors"};
constexpr DiagnosticKind retraining_needed{"retraining_needed", "retrain the model"};

constexpr std::size_t rolling_window_size = 50, min_results_to_widen = 10,
                      min_results_to_retrain = 20;
// The test is repeated after every result, so the significance level must be strict.
constexpr double significance = 0.002;
constexpr double retrain_rmse_ratio = 1.5, max_interval_scale = 100;
// Forecasts within one horizon have correlated errors, so one storm can cause dozens of misses.
constexpr double min_failure_horizons = 3;

double get_holdout_score(const pipeline::Model& model, std::string_view metric) {
  const double test_score = ml::get_score_value(model.scores, "test", metric);
  return std::isnan(test_score) ? ml::get_score_value(model.scores, "cv", metric) : test_score;
}

bool is_undercovered(std::size_t covered_count, std::size_t count, double expected_coverage) {
  return covered_count < expected_coverage * count &&
         cdf(boost::math::binomial(count, expected_coverage), covered_count) < significance;
}

}  // namespace

PerformanceMonitor::PerformanceMonitor(const pipeline::Model& model, double window, double horizon)
    : model_(model),
      window_(window),
      horizon_(horizon),
      study_rmse_(get_holdout_score(model, "rmse")),
      // Accuracy is capped, since a few dozen test samples cannot show that a model is never wrong.
      expected_coverage_(model.class_names.empty()
                             ? model.postprocessor.interval.level
                             : std::min(get_holdout_score(model, "accuracy"), 0.95)) {}

void PerformanceMonitor::update_status(double time) {
  const std::size_t count = recent_results_.size();
  double sum_of_squares = 0;
  std::vector<double> normalized_errors;
  for (const ScoredResult& scored : recent_results_) {
    sum_of_squares += scored.error * scored.error;
    if (!std::isnan(scored.normalized_error)) normalized_errors.push_back(scored.normalized_error);
  }
  const std::size_t covered_count = std::ranges::count_if(
      normalized_errors, [](double normalized_error) { return normalized_error <= 1; });
  const bool has_low_coverage =
      normalized_errors.size() >= min_results_to_widen &&
      is_undercovered(covered_count, normalized_errors.size(), expected_coverage_);
  const bool has_classes = !model_.class_names.empty();
  status_ = {
      status_.result_count + 1, has_classes ? missing_value : std::sqrt(sum_of_squares / count),
      normalized_errors.empty() ? missing_value
                                : static_cast<double>(covered_count) / normalized_errors.size()};
  const bool is_failing = count >= min_results_to_retrain &&
                          (has_low_coverage || normalized_errors.empty()) &&
                          (has_classes || status_.rmse > retrain_rmse_ratio * study_rmse_);
  failing_since_ = is_failing ? std::fmin(failing_since_, time) : missing_value;
  status_.needs_retraining =
      is_failing && (horizon_ == 0 || time - failing_since_ >= min_failure_horizons * horizon_);
  if (!has_low_coverage || has_classes) return;
  const double rank = std::ceil((normalized_errors.size() + 1) * expected_coverage_);
  const auto bound =
      normalized_errors.begin() + std::min<std::size_t>(rank, normalized_errors.size()) - 1;
  std::ranges::nth_element(normalized_errors, bound);
  status_.interval_scale = std::min(*bound, max_interval_scale);
}

// A prediction inside a non-detect's interval has no error, as in a study.
void PerformanceMonitor::score_prediction(StoredPrediction& stored, Measurement result) {
  if (std::exchange(stored.is_scored, true)) return;
  const double high = std::isnan(result.high) ? 2 * model_.target.default_substitute : result.high;
  const double error = std::fmin(std::max(stored.predicted, result.low), high) - stored.predicted;
  const double half_width =
      error > 0 ? stored.upper - stored.predicted : stored.predicted - stored.lower;
  double normalized_error =
      error == 0 && !std::isnan(half_width) ? 0 : std::abs(error) / std::max(half_width, 0.0);
  if (!model_.class_names.empty()) normalized_error = error == 0 ? 0 : HUGE_VAL;
  recent_results_.push_back({error, normalized_error});
  if (recent_results_.size() > rolling_window_size) recent_results_.pop_front();
  update_status(stored.time);
}

void PerformanceMonitor::match_result(double time, Measurement result) {
  const auto later = std::ranges::upper_bound(predictions_, time, {}, &StoredPrediction::time);
  if (later != predictions_.begin() && time - later[-1].time <= window_)
    return score_prediction(later[-1], result);
  ++unmatched_count_;
}

void PerformanceMonitor::match_pending_before(double time) {
  for (; !pending_results_.empty() && pending_results_.begin()->first < time;
       pending_results_.erase(pending_results_.begin()))
    match_result(pending_results_.begin()->first, pending_results_.begin()->second);
}

void PerformanceMonitor::record_result(double time, Measurement result) {
  constexpr std::size_t max_pending_count = 100'000;
  if (!predictions_.empty() && time <= predictions_.back().time) return match_result(time, result);
  if (std::isnan(time) || pending_results_.size() >= max_pending_count)
    return void(++unmatched_count_);
  pending_results_.emplace(time, result);
}

// Also recomputes the exceedance probability, with the study's residuals scaled like the interval.
void PerformanceMonitor::widen_interval(inference::Prediction& prediction) const {
  const double scale = status_.interval_scale;
  if (scale <= 1 || std::isnan(prediction.lower)) return;
  ml::ConformalInterval interval = model_.postprocessor.interval;
  const double lower_width = prediction.predicted - prediction.lower,
               upper_width = prediction.upper - prediction.predicted;
  const bool is_upper_clamped =
      prediction.upper >= interval.max_value || interval.upper_quantile <= 0;
  interval.scale_intercept = scale * (is_upper_clamped ? lower_width / interval.lower_quantile
                                                       : upper_width / interval.upper_quantile);
  interval.scale_slope = interval.stddev_coefficient = 0;
  if (interval.has_limit() && interval.scale_intercept > 0)
    prediction.exceedance_probability =
        interval.compute_exceedance_probability(prediction.predicted, 0);
  prediction.lower = std::min(prediction.lower,
                              interval.clamp_to_bounds(prediction.predicted - scale * lower_width));
  prediction.upper = std::max(prediction.upper,
                              interval.clamp_to_bounds(prediction.predicted + scale * upper_width));
  prediction.flags.emplace_back(widened_interval);
}

void PerformanceMonitor::record_prediction(double time, inference::Prediction& prediction,
                                           Measurement row_result, std::size_t max_history_size) {
  match_pending_before(time);
  StoredPrediction stored{time, prediction.predicted, prediction.lower, prediction.upper};
  widen_interval(prediction);
  if (status_.needs_retraining) prediction.flags.emplace_back(retraining_needed);
  if (!row_result.is_missing()) score_prediction(stored, row_result);
  if (std::isnan(time)) return;
  predictions_.insert(std::ranges::upper_bound(predictions_, time, {}, &StoredPrediction::time),
                      stored);
  while (predictions_.size() > max_history_size) predictions_.pop_front();
  match_pending_before(std::nextafter(time, HUGE_VAL));
}

}  // namespace thalweg::monitor
