#include "analyses/study/run/dated_predictions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/rounding.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "table/time.hpp"

namespace thalweg::study {

constexpr DiagnosticKind period_error_warning{
    "period_error",
    "The average error of {reported_error} is for new samples. Filling gaps in the record is less "
    "accurate: the average error is {worst_period}. An estimate for an earlier date comes with "
    "its own period's range."};

bool has_periods(const AnalysisPlan& plan) {
  return plan.task.splitter.kind() == model_selection::SplitRule::Kind::time &&
         plan.task.task_type() == ml::TaskType::regression;
}

// A forecast needs no dated model: its level comes from the last known target value, at any date.
std::unique_ptr<ml::Learner> make_dated_learner(const AnalysisPlan& plan,
                                                const ml::Learner& learner) {
  const bool is_forecast = plan.config.dataset.temporal_features.horizon() > 0;
  return has_periods(plan) && !is_forecast ? learner.make_dated_learner() : nullptr;
}

void predict_dated_external_rows(const AnalysisPlan& plan,
                                 const model_selection::NestedCvSplits& cv_splits,
                                 const model_selection::ModelCandidate& candidate,
                                 model_selection::CandidateResult& result) {
  const auto learner =
      make_dated_learner(plan, *candidate.search->create_learner(result.get_tuned_parameters()));
  if (learner == nullptr) return;
  const table::Column& time = *plan.config.dataset.time;
  const std::vector<RowIndex>& holdout_rows = plan.split.holdout;
  const double end_time = time.values[plan.split.train.back()];
  const auto dated_indices = filter_to_vector(make_indices(holdout_rows.size()), [&](RowIndex i) {
    return time.values[holdout_rows[i]] <= end_time;
  });
  if (dated_indices.empty()) return;
  const pipeline::Model model =
      model_selection::fit_dated_model(cv_splits.outer_fold.task(), plan.split.train, *learner,
                                       candidate.features, time, candidate.random)
          .model;
  if (model.periods.empty()) return;
  const std::vector<RowIndex> rows = gather(holdout_rows, dated_indices);
  dataset::Columns columns = gather(plan.features.columns, candidate.features);
  columns.push_back(&time);
  const auto transformed = map_to_vector(make_indices(columns.size()), [&](std::size_t i) {
    return model.imputer_scalers[i].transform(model.features[i].encode(*columns[i], rows));
  });
  const ml::PredictionBatch predictions =
      model.predict(Matrix::from_columns(transformed), gather(time.values, rows));
  for (const auto member :
       {&ml::PredictionBatch::predicted, &ml::PredictionBatch::lower, &ml::PredictionBatch::upper,
        &ml::PredictionBatch::exceedance_probability}) {
    for (std::size_t i = 0; i < (predictions.*member).size(); ++i)
      (result.holdout.*member)[dated_indices[i]] = (predictions.*member)[i];
  }
  result.dated_rows = rows;
  std::ranges::sort(result.dated_rows);
  result.compute_scores(cv_splits);
}

void describe_period_errors(std::span<const model_selection::PeriodError> errors,
                            Analysis& analysis) {
  constexpr double min_warning_ratio = 2;
  if (errors.empty()) return;
  const std::string unit = analysis.target.unit.empty() ? "" : " " + analysis.target.unit;
  const auto format_error = [&](double error) {
    return fmt::format("{:g}{}", round_significant(error, 2), unit);
  };
  const auto describe_period = [&](const model_selection::PeriodError& error) {
    return fmt::format("{} from {} to {}", format_error(error.mean_absolute_error),
                       table::format_time_compact(error.start_time),
                       table::format_time_compact(error.end_time));
  };
  analysis.notes.push_back(make_diagnostic(
      {"period_errors",
       "The saved model gives a sample dated within the record the interval of its own period. "
       "With that period held out, the mean absolute error is {errors}."},
      {{"errors", join(map_to_vector(errors, describe_period), "; ")}}));
  const model_selection::PeriodError& worst_period =
      *std::ranges::max_element(errors, {}, &model_selection::PeriodError::mean_absolute_error);
  const std::span<const ml::Score> scores = analysis.trials[analysis.best_trial].scores;
  const double test_error = ml::get_score_value(scores, "test", "mae"),
               reported_error =
                   std::isnan(test_error) ? ml::get_score_value(scores, "cv", "mae") : test_error;
  if (!(worst_period.mean_absolute_error > min_warning_ratio * reported_error)) return;
  analysis.warnings.push_back(
      make_diagnostic(period_error_warning, {{"reported_error", format_error(reported_error)},
                                             {"worst_period", describe_period(worst_period)}}));
}

}  // namespace thalweg::study
