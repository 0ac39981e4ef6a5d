// Plot computations that Vega cannot do, or could do only from the downsampled points.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace thalweg::document {

// Statistics of predicted against observed values. Variances divide by n, as in Taylor (2001).
struct Agreement {
  double observed_sd, predicted_sd, correlation;
  double slope, intercept;  // Least-squares fit of predicted on observed.
  // Coordinates on the Taylor diagram, where the observations are at (observed_sd, 0).
  double taylor_x, taylor_y;
};

Agreement compute_agreement(std::span<const double> observed, std::span<const double> predicted);

// A closed interval. compute_robust_extent returns one that excludes missing values and the extreme
// outliers that would compress an axis, such as a swapped latitude and longitude.
struct Extent {
  double min_value, max_value;

  bool contains(double value) const { return value >= min_value && value <= max_value; }
};

Extent compute_robust_extent(std::vector<double> values);

// Returns `values` rounded to `digits` significant digits, which reduces the size of figure data.
std::vector<double> round_to_digits(std::vector<double> values, int digits);

// Returns true if nearly all `values` are positive and they are skewed enough to need a log axis.
bool should_use_log_axis(std::vector<double> values);

}  // namespace thalweg::document
