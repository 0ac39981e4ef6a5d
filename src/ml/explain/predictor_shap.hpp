// SHAP values of any predictor, on the scale of its raw predictions.
#pragma once

#include <vector>

#include "ml/explain/shap.hpp"
#include "ml/predictors/predictor.hpp"

namespace thalweg::ml {

// Returns one explanation for regression, or one per class. `background` is used only by
// interventional methods, which explain every predictor but a linear model or an additive ensemble.
std::vector<Explanation> compute_shap(const Predictor& predictor, const Matrix& rows,
                                      const Matrix& background);

enum class InteractionSupport {
  none,
  diagonal,  // The predictor is additive in its features, so every pair's value is 0.
  pairwise,
};

InteractionSupport get_interaction_support(const Predictor& predictor);

// Returns SHAP interaction values: as `compute_shap`, with the pair (i, j) at
// `contributions[i * feature_count + j]`. The predictor's support must not be `none`.
std::vector<Explanation> compute_shap_interactions(const Predictor& predictor, const Matrix& rows);

}  // namespace thalweg::ml
