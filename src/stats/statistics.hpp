#pragma once

#include <span>
#include <vector>

#include "base/measurement.hpp"

namespace thalweg::stats {

struct Moments {
  double mean = missing_value, sum_squared_deviations = 0;

  static Moments compute(std::span<const double> values);
};

// Returns NaN if `denominator` is 0.
inline double divide_or_nan(double numerator, double denominator) {
  return denominator == 0 ? missing_value : numerator / denominator;
}

std::vector<double> drop_missing(std::span<const double> values);

// These two functions require values without NaN, and return NaN if the result is undefined.
double compute_sample_quantile(std::vector<double> values,
                               double probability);  // Linear interpolation.
double compute_correlation(std::span<const double> x, std::span<const double> y);  // Pearson's.

// Returns Pearson's correlation over the pairs in which neither value is missing.
double compute_pairwise_correlation(std::span<const double> x, std::span<const double> y);

// Returns 0-based ranks. Ties get their mean rank.
std::vector<double> compute_ranks(std::span<const double> values);

// Returns the skewness of `values` if it is positive, no value is negative, and a log transform
// reduces its magnitude; otherwise 0.
double compute_log_reducible_skewness(std::span<const double> values);
inline bool is_skewed(std::span<const double> values) {
  return compute_log_reducible_skewness(values) > 1;
}

// Returns the natural logarithms of `values`. A value that is not positive is replaced by half the
// smallest positive value.
std::vector<double> log_transform(std::span<const double> values);
double compute_half_min_positive(std::span<const double> values);

}  // namespace thalweg::stats
