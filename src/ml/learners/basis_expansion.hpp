#pragma once

#include <span>

#include "ml/learners/learner.hpp"

namespace thalweg::ml {

// Returns a basis that standardizes each numeric feature, after a log transform if its skewness
// exceeds `min_skewness`. A categorical feature gets centred indicators of its most frequent
// categories.
BasisExpansion make_standardized_basis(const TrainingSet& data, double min_skewness);

// Returns one term per feature: the sum of its basis terms, each multiplied by its coefficient.
std::vector<LinearTerm> apply_coefficients(const BasisExpansion& basis,
                                           std::span<const double> coefficients);

}  // namespace thalweg::ml
