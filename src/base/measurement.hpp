#pragma once

#include <cmath>
#include <limits>

namespace thalweg {

// Every stage represents a missing value as NaN.
inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

// One result as an interval: "<0.05" is [0, 0.05], ">2400" is [2400, infinity], and a detected
// value has low == high. A non-detect with no stated limit is [0, NaN].
struct Measurement {
  double low = missing_value, high = missing_value;

  static Measurement exactly(double value) { return {value, value}; }
  static Measurement below(double limit) { return {0, limit}; }
  static Measurement above(double limit) {
    return {limit, std::numeric_limits<double>::infinity()};
  }
  static Measurement not_detected() { return {0, missing_value}; }

  bool is_missing() const { return std::isnan(low); }
  bool is_detected() const { return low == high; }
  bool is_censored() const { return !is_missing() && !is_detected(); }
  bool is_above_limit() const { return std::isinf(high); }
  // Returns the stated limit of a censored result, or NaN if it states none.
  double limit() const { return is_above_limit() ? low : high; }
};

}  // namespace thalweg
