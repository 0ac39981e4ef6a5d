#pragma once

#include "ml/learners/imputation.hpp"

namespace thalweg::model_selection {

// Sets the sensitivities of `imputer`, which belongs to `model` or to one of its periods. Each
// feature is masked in turn in a sample of the rows of `window`. The root mean square change in the
// prediction is measured relative to the model's interval, or in log-odds for classification.
// `time` selects the period, or is NaN.
void calibrate_imputer(ml::Imputer& imputer, const pipeline::Model& model,
                       const Matrix& training_features, ml::RowWindow window, double time);

// Adds to `model` a calibrated imputer for the rows that follow `data`. The model's postprocessor
// must be fitted.
void add_calibrated_imputer(pipeline::Model& model, const ml::Learner& learner,
                            const ml::TrainingSet& data);

}  // namespace thalweg::model_selection
