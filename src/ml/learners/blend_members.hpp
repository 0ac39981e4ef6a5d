// The member models of the blend. They are chosen for diverse errors: some extrapolate a trend,
// others stay within the training range, and each handles concept drift differently. A row's age is
// TrainingSet::relative_age().
#pragma once

#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::ml {

// The skewness above which the members log-transform a variable.
inline constexpr double min_log_skewness = 0;

// Returns the row weights, multiplied by a decay that halves every `half_life` of relative age.
std::vector<double> compute_age_weights(const TrainingSet& data, double half_life);

// Returns a standardized basis that clips each feature to its `tail_fraction` and 1 -
// `tail_fraction` quantiles.
BasisExpansion make_clipped_basis(const TrainingSet& data, double tail_fraction);

// Returns Huber (1964) weights: 1 up to 2.5 times the median absolute residual, and inversely
// proportional to the residual beyond that.
std::vector<double> compute_huber_weights(const std::vector<double>& residuals);

// Fits a Gaussian process whose constant, linear and RBF components drift over time. The model
// predicts for the time of the last training row.
Blend::Member fit_gaussian_process(const TrainingSet& data, double tail_fraction);

// Fits a robust linear model, and boosted trees to its residuals.
Blend::Member fit_trend_and_trees(const TrainingSet& data, Random random);

// These two models train with the row's age as an extra feature, then prune each tree to age 0.
Blend::Member fit_time_weighted_forest(const TrainingSet& data, Random random);
Blend::Member fit_time_weighted_boosting(const TrainingSet& data, Random random);

}  // namespace thalweg::ml
