// The censored normal (Tobit) likelihood: the probability that the target lies in its censoring
// interval. Its gradient equals that of the squared error against the conditional expectation, so a
// learner only needs that expectation as its target.
#pragma once

#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::ml {

struct TruncatedMoments {
  double mean, variance;
};

// Returns the mean and variance of a normal variable, conditional on lying within `bounds`.
TruncatedMoments compute_truncated_normal_moments(const CensoredTarget& bounds, double mean,
                                                  double stddev);

struct ImputedTarget {
  std::vector<double> target;
  double noise_stddev;  // Of the linear model's residuals.
};

// Returns the target with each censored value replaced by its conditional expectation under a
// ridge-penalized Tobit model, fitted by expectation-maximization.
ImputedTarget impute_censored_target(const TrainingSet& data);

}  // namespace thalweg::ml
