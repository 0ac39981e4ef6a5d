// Predictions and intervals for rows dated within the training period.
#pragma once

#include "model_selection/cross_validation.hpp"

namespace thalweg::model_selection {

// The error in one period when that period is held out.
struct PeriodError {
  double start_time, end_time, mean_absolute_error;
};

// Divides the training rows of `record_fold`, to which `model` was fitted, into periods, and
// returns their errors. Each period gets an imputer and an interval from blocked cross-validation:
// it is predicted from the rows before and after it, as a long gap in the series would be. With too
// few rows to calibrate an interval, adds no period and returns an empty vector.
std::vector<PeriodError> add_periods(pipeline::Model& model, const ml::Learner& learner,
                                     const Fold& record_fold, const FeatureSet& features,
                                     const table::Column& time, Random random);

// If the series is too short, `model` has no periods and applies to no row.
struct DatedModel {
  pipeline::Model model;
  std::vector<PeriodError> errors;
};

// Fits `learner` to `rows`, which are in time order, with the sample time as the last feature.
DatedModel fit_dated_model(const LearningTask& task, std::span<const RowIndex> rows,
                           const ml::Learner& learner, const FeatureSet& features,
                           const table::Column& time, Random random);

}  // namespace thalweg::model_selection
