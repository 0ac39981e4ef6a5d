// SHAP values of a complete model, in the units of its predictions.
#pragma once

#include <span>
#include <vector>

#include "ml/explain/shap.hpp"
#include "pipeline/model.hpp"

namespace thalweg::pipeline {

// Returns one explanation for regression, in the target's unit, or one per class, in log-odds. With
// two classes, a class's probability is the logistic function of its total; with more, the softmax
// of all totals. `transformed` and `times` are as for `Model::predict`. A missing feature is
// explained at its imputed value.
std::vector<ml::Explanation> explain(const Model& model, const Matrix& transformed,
                                     std::span<const double> times = {});

// Returns SHAP interaction values: as `explain`, with the pair (i, j) at
// `contributions[i * feature_count + j]`. A feature's pairs sum to its SHAP value. Throws
// `InputError` unless the model is linear or an additive tree ensemble.
std::vector<ml::Explanation> explain_interactions(const Model& model, const Matrix& transformed,
                                                  std::span<const double> times = {});

}  // namespace thalweg::pipeline
