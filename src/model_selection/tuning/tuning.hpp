#pragma once

#include <span>
#include <vector>

#include "model_selection/fold.hpp"
#include "model_selection/tuning/search.hpp"

namespace thalweg::model_selection {

// One evaluated hyperparameter configuration.
struct TuningResult {
  ml::Parameters parameters;
  double error;  // Out-of-fold RMSE or log loss, within the training rows.
};

// Returns every configuration of `search`, scored on `folds` with `features_by_fold`, best first.
std::vector<TuningResult> tune_hyperparameters(const HyperparameterSearch& search,
                                               std::span<const Fold> folds,
                                               std::span<const FeatureSet> features_by_fold,
                                               Random random);

}  // namespace thalweg::model_selection
