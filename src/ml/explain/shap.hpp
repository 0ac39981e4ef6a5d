// SHAP values: each feature's contribution to the difference between a prediction and a base value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ml/predictors/blend.hpp"

namespace thalweg::ml {

struct Explanation {
  std::string method;
  double base_value = 0;
  double standard_error = 0;  // The maximum over all contributions; 0 if they are exact.
  std::vector<std::vector<double>> contributions;  // Indexed by feature, then row.
  // Only for a log-transformed target: `base_value` times a row's factors is its prediction.
  std::vector<std::vector<double>> factors;
};

// One output of a tree group, optionally conditioned on a feature being always present or always
// absent.
struct TreeShapInput {
  const TreeGroup& group;
  std::size_t output = 0;
  double divisor = 1;
  std::optional<std::uint32_t> conditioned_feature;
  bool is_conditioned_present = false;
};

// Returns path-dependent TreeSHAP values, the shap package's default: at a split on an absent
// feature, a row follows both children in proportion to their training cover. If
// `conditioned_feature` is set, only the trees that use it are included.
Explanation compute_path_dependent_shap(const TreeShapInput& shap_input, const Matrix& rows);

// Returns interventional SHAP values for any regression ensemble: an absent feature takes its value
// from each `background` row in turn. They are exact if the trees use at most `max_exact_features`
// features, and otherwise estimated from sampled permutations.
Explanation compute_interventional_shap(const Ensemble& ensemble, const Matrix& rows,
                                        const Matrix& background,
                                        std::size_t max_exact_features = 12);

// Each returns exact interventional SHAP values, for any number of features.
Explanation compute_blend_shap(const Blend& blend, const Matrix& rows, const Matrix& background);
Explanation compute_kernel_machine_shap(const KernelModel& model, const Matrix& rows,
                                        const Matrix& background);

}  // namespace thalweg::ml
