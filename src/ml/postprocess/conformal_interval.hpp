// Normalized conformal prediction intervals. A row's residual is divided by a scale that grows with
// the prediction and with `ensemble_stddev`, the predictor's uncertainty in any unit (for a blend,
// the standard deviation of its members).
#pragma once

#include <cmath>
#include <vector>

#include "base/measurement.hpp"

namespace thalweg::ml {

// A prediction interval calibrated on out-of-fold residuals. An uncalibrated model uses the
// interval of its predicted distribution, if it has one.
struct ConformalInterval {
  double level = 0.9;
  // The interval's bounds are clamped to this range.
  double min_value = missing_value, max_value = missing_value;
  // The limits for exceedance probabilities; NaN if unset.
  double lower_limit = missing_value, upper_limit = missing_value;

  // Residuals of non-detects give no information on where a value lies below this limit.
  double detection_limit = missing_value;

  double scale_intercept = 1, scale_slope = 0, stddev_coefficient = 0;
  // The distances of the bounds below and above the prediction, in units of the residual scale.
  double lower_quantile = missing_value, upper_quantile = missing_value;
  std::vector<double> residual_quantiles;  // Evenly spaced quantiles of the normalized residuals.
  // The smallest probability that the number of calibration residuals can distinguish from 0.
  double min_probability = 0;

  bool is_calibrated() const { return !std::isnan(lower_quantile); }
  bool has_limit() const { return !std::isnan(lower_limit) || !std::isnan(upper_limit); }
  double compute_residual_scale(double predicted, double ensemble_stddev) const {
    return (scale_intercept + scale_slope * std::abs(predicted)) *
           (1 + stddev_coefficient * ensemble_stddev);
  }
  double clamp_to_bounds(double bound) const {
    return bound < min_value ? min_value : bound > max_value ? max_value : bound;
  }
  // Returns the probability of a value below `lower_limit` or above `upper_limit`, with residuals
  // multiplied by `error_factor`. Returns NaN with fewer than two `residual_quantiles`.
  double compute_exceedance_probability(double predicted, double ensemble_stddev,
                                        double error_factor = 1) const;
};

}  // namespace thalweg::ml
