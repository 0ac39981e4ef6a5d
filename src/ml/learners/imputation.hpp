// Fits imputers, and imputes training sets.
#pragma once

#include <deque>

#include "ml/learners/learner.hpp"
#include "ml/postprocess/imputer.hpp"

namespace thalweg::ml {

// The half-open range [begin, end) of training rows.
struct RowWindow {
  std::size_t begin, end;
};

// Returns an imputer fitted by expectation-maximization. A row's weight decays with its distance
// from `window`, since the relations among features drift. The imputer covers at most 64 numeric
// features: those most correlated with the target. If `learner` does not use imputation, features
// that are missing in at least 10% of the training rows are left to its native missing-value
// handling.
Imputer fit_imputer(const TrainingSet& data, const Learner& learner, RowWindow window);

// Returns an imputer for the rows that follow `data` if it is in time order. Otherwise the window
// is all of `data`.
Imputer fit_imputer(const TrainingSet& data, const Learner& learner);

// The training set that `learner` is fitted to: `data`, imputed if the learner uses imputation.
class ImputedTrainingSet {
  std::deque<TrainingColumn> columns_;

 public:
  ImputedTrainingSet(const TrainingSet& data, const Learner& learner);
  ImputedTrainingSet(const ImputedTrainingSet&) = delete;
  ImputedTrainingSet& operator=(const ImputedTrainingSet&) = delete;

  TrainingSet set;
};

}  // namespace thalweg::ml
