// Fits one learner to numeric columns, without a table or a study.
#pragma once

#include "ml/learners/learner.hpp"
#include "pipeline/model.hpp"

namespace thalweg::model_selection {

// Returns the model that a study of `data` fits with --split none, --cv 0 and --decide likeliest.
// The holdout order takes a sort, so it is computed only if `needs_holdout`.
pipeline::Model fit_estimator(const ml::Learner& learner, ml::TrainingSet data, int seed,
                              bool needs_holdout);

}  // namespace thalweg::model_selection
