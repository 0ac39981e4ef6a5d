#include "model_selection/calibration/periods.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "model_selection/calibration/fit_postprocessor.hpp"
#include "model_selection/calibration/imputer_calibration.hpp"
#include "model_selection/calibration/interval.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::size_t max_period_count = 6, min_period_rows = 25, max_blocked_cv_rows = 4000,
                      min_error_count = 10;

// Returns windows of about equal size, which keep the rows of one time together.
std::vector<ml::RowWindow> divide_into_periods(std::span<const double> times) {
  const std::size_t period_count =
      std::clamp<std::size_t>(times.size() / min_period_rows, 3, max_period_count);
  std::vector<ml::RowWindow> windows;
  for (std::size_t period = 1, begin = 0; period <= period_count; ++period) {
    const double end_time =
        times[std::max<std::size_t>(period * times.size() / period_count, 1) - 1];
    const std::size_t end = std::ranges::upper_bound(times, end_time) - times.begin();
    if (end > begin) windows.push_back({std::exchange(begin, end), end});
  }
  return windows;
}

// Returns a weight of 1 for each error in `window`. Outside it the weight halves every quarter of
// the window's length, or more slowly if the window has too few errors for the tails of an
// interval.
std::vector<double> compute_error_weights(std::size_t error_count, ml::RowWindow window) {
  constexpr double min_total_weight = 60;
  const double length = window.end - window.begin;
  const double decay_length = std::max(length / 4, (min_total_weight - length) / 2);
  return map_to_vector(make_indices(error_count), [&](double index) {
    return std::exp2(-std::max({window.begin - index, index + 1 - window.end, 0.0}) / decay_length);
  });
}

// Returns `observed` reflected about `predicted`. A held-out period's bias is one sample of the
// level error in a gap, and the opposite sign is equally likely in another gap.
std::vector<double> reverse_errors(std::span<const double> observed,
                                   std::span<const double> predicted, bool is_log) {
  const double min_observed = is_log ? stats::compute_half_min_positive(observed) : missing_value;
  return map_to_vector(make_indices(observed.size()), [&](std::size_t i) {
    return is_log ? predicted[i] * predicted[i] / std::fmax(observed[i], min_observed)
                  : 2 * predicted[i] - observed[i];
  });
}

std::vector<double> concatenate(std::vector<double> first, std::span<const double> second) {
  first.append_range(second);
  return first;
}

struct BlockedCvPredictions {
  std::vector<RowIndex> rows;  // In time order.
  std::vector<double> predicted;
};

// Returns raw predictions, before the postprocessor.
BlockedCvPredictions cross_validate_blocks(const LearningTask& task, std::span<const RowIndex> rows,
                                           const ml::Learner& learner, const FeatureSet& features,
                                           const table::Column& time, Random random) {
  BlockedCvPredictions cv_predictions{gather(rows, subsample(rows.size(), max_blocked_cv_rows))};
  const std::vector<ml::RowWindow> blocks =
      divide_into_periods(gather(time.values, cv_predictions.rows));
  if (blocks.size() < 2) return {};
  std::vector<std::vector<double>> by_block(blocks.size());
  parallel_for(blocks.size(), [&](std::size_t index) {
    const auto begin = cv_predictions.rows.begin() + blocks[index].begin,
               end = cv_predictions.rows.begin() + blocks[index].end;
    RowSplit split{{cv_predictions.rows.begin(), begin}, {begin, end}};
    split.train.insert(split.train.end(), end, cv_predictions.rows.end());
    const Fold fold(task, std::move(split));
    by_block[index] = fold.fit(learner, features, random.derive_stream(index))
                          .predict_raw(fold.get_holdout_features(features));
  });
  cv_predictions.predicted.assign_range(by_block | std::views::join);
  return cv_predictions;
}

}  // namespace

std::vector<PeriodError> add_periods(pipeline::Model& model, const ml::Learner& learner,
                                     const Fold& record_fold, const FeatureSet& features,
                                     const table::Column& time, Random random) {
  const LearningTask& task = record_fold.task();
  // The largest of n errors bounds the next with a probability of n / (n + 1).
  const std::size_t row_count = record_fold.rows().train.size();
  if ((row_count + 1) * task.interval.level > row_count) return {};
  BlockedCvPredictions cv_predictions =
      cross_validate_blocks(task, record_fold.rows().train, learner, features, time, random);
  if (cv_predictions.rows.empty()) return {};
  cv_predictions.predicted =
      model.postprocessor.scale.inverse_transform(std::move(cv_predictions.predicted));
  const std::vector<double> times = gather(time.values, record_fold.rows().train),
                            error_times = gather(time.values, cv_predictions.rows),
                            observed = task.clamp_to_censoring_bounds(cv_predictions.rows,
                                                                      cv_predictions.predicted);
  const ml::TrainingSet data =
      record_fold.make_training_set(features, task.uses_log_target(learner));
  const std::vector<ml::RowWindow> windows = divide_into_periods(times);
  const std::vector<double> symmetric_observed = concatenate(
                                observed,
                                reverse_errors(observed, cv_predictions.predicted, data.is_log)),
                            symmetric_predicted =
                                concatenate(cv_predictions.predicted, cv_predictions.predicted);
  std::vector<PeriodError> errors;
  for (const ml::RowWindow& window : windows) {
    const double start_time = times[window.begin], end_time = times[window.end - 1];
    const ml::RowWindow error_window(
        std::ranges::lower_bound(error_times, start_time) - error_times.begin(),
        std::ranges::upper_bound(error_times, end_time) - error_times.begin());
    const std::vector<double> weights = compute_error_weights(observed.size(), error_window);
    const ml::ConformalInterval interval =
        calibrate_interval(task.interval, {symmetric_observed, symmetric_predicted},
                           concatenate(weights, weights), data.is_log);
    if (!interval.is_calibrated()) return {};
    model.periods.push_back({end_time, interval, ml::fit_imputer(data, learner, window)});
    double error_sum = 0;
    for (std::size_t i = error_window.begin; i < error_window.end; ++i)
      error_sum += std::abs(observed[i] - cv_predictions.predicted[i]);
    if (error_window.end > error_window.begin)
      errors.push_back({start_time, end_time, error_sum / (error_window.end - error_window.begin)});
  }
  if (!model.postprocessor.interval.is_calibrated())
    model.postprocessor.interval = model.periods.back().interval;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    pipeline::Period& period = model.periods[i];
    calibrate_imputer(period.imputer, model, data.matrix(), windows[i], period.end_time);
  }
  return errors;
}

DatedModel fit_dated_model(const LearningTask& task, std::span<const RowIndex> rows,
                           const ml::Learner& learner, const FeatureSet& features,
                           const table::Column& time, Random random) {
  LearningTask dated_task = task;
  dated_task.features = gather(task.features, features);
  dated_task.features.push_back(&time);
  dated_task.is_in_time_order = false;
  const FeatureSet dated_features(std::from_range, make_indices(dated_task.features.size()));
  const Fold record_fold(dated_task, {{rows.begin(), rows.end()}});
  DatedModel dated{record_fold.fit(learner, dated_features, random)};
  // Fit the smearing factor in-sample, because the bias of a held-out period would inflate it.
  ml::Postprocessor& postprocessor = dated.model.postprocessor;
  postprocessor = fit_output_transform(
      postprocessor, dated_task, rows,
      dated.model.predict_raw(record_fold.get_training_features(dated_features)));
  dated.errors = add_periods(dated.model, learner, record_fold, dated_features, time, random);
  return dated;
}

}  // namespace thalweg::model_selection
