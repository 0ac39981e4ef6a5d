// Summary statistics of censored data. The censoring floor is the highest detection limit with no
// detected value below it. The distribution between zero and that floor cannot be estimated.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/measurement.hpp"

namespace thalweg::stats {

// The Kaplan-Meier estimate of a left-censored distribution.
struct KaplanMeier {
  struct Step {
    double value, cumulative_probability;
  };

  // A non-detect is strictly below its limit, and so below a detected value equal to that limit.
  KaplanMeier(std::vector<double> detected, std::vector<double> limits);

  // Returns the smallest value whose cumulative probability reaches `probability`. The result may
  // be censored at `censoring_floor`.
  Measurement get_quantile(double probability) const;

  double censoring_floor = missing_value, probability_below_floor = 0;
  std::vector<Step> steps;  // One per distinct detected value, ascending.
};

// Ordinary sample statistics, or Kaplan-Meier estimates if there are non-detects. An over-range
// result counts as its limit, and a quantile that it could increase is reported as a lower bound.
struct SummaryStatistics {
  std::size_t count = 0, missing_count = 0, non_detect_count = 0, over_range_count = 0;
  Measurement minimum, lower_quartile, median, upper_quartile, maximum;
  // Computed with results below the floor set to the floor.
  double mean = missing_value, stddev = missing_value;
  double mean_lower_bound = missing_value;  // With results below the floor set to zero.

  // Every non-detect in `results` must have a stated limit.
  static SummaryStatistics compute(std::span<const Measurement> results);
};

}  // namespace thalweg::stats
