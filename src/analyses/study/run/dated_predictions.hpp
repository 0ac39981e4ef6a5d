// Predictions for rows whose dates lie within the training period.
#pragma once

#include "analyses/study/plan/analysis_plan.hpp"
#include "model_selection/calibration/periods.hpp"

namespace thalweg::study {

// Returns whether the models of `plan` have per-period intervals, which requires regression and a
// time split.
bool has_periods(const AnalysisPlan& plan);

// Returns the learner of the dated model, or null if a model of `learner` needs none.
std::unique_ptr<ml::Learner> make_dated_learner(const AnalysisPlan& plan,
                                                const ml::Learner& learner);

// Re-predicts the external test rows that are dated within the training period, using each row's
// date as `predict` does. Updates the holdout predictions, `dated_rows` and the scores of `result`.
void predict_dated_external_rows(const AnalysisPlan& plan,
                                 const model_selection::NestedCvSplits& cv_splits,
                                 const model_selection::ModelCandidate& candidate,
                                 model_selection::CandidateResult& result);

// Adds a note with each period's error, and a warning if one exceeds twice the best trial's MAE.
void describe_period_errors(std::span<const model_selection::PeriodError> errors,
                            Analysis& analysis);

}  // namespace thalweg::study
