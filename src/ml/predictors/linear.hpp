#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace thalweg::ml {

// One feature's term of a linear model. Its mean over the training rows is 0, so its value is also
// the feature's SHAP value.
struct LinearTerm {
  double min_value = 0, max_value = 0;  // Values are clamped to this range.
  bool is_log = false;
  double offset = 0, slope = 0;  // A missing value is treated as `offset`.
  // For a categorical feature: each category's effect, followed by the effect of a missing value.
  std::vector<double> category_effects;

  double evaluate(double x) const;
  bool operator==(const LinearTerm&) const = default;
};

// For each feature, the terms that each compute one basis column from it.
using BasisExpansion = std::vector<std::vector<LinearTerm>>;

std::size_t count_basis_terms(const BasisExpansion& basis);
// Returns one column per term of `basis`, ordered by feature.
std::vector<std::vector<double>> expand_basis(const BasisExpansion& basis, const Matrix& features);

struct LinearOutput {
  double intercept = 0;
  std::vector<LinearTerm> terms;

  bool operator==(const LinearOutput&) const = default;
};

struct LinearModel {
  std::vector<LinearOutput> outputs;  // One for regression, or one logit per class.

  std::vector<double> predict(const Matrix& features) const;
  bool is_valid(std::size_t feature_count, std::size_t class_count) const;
  bool operator==(const LinearModel&) const = default;
};

}  // namespace thalweg::ml
