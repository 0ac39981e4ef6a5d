#pragma once

#include <span>
#include <vector>

#include "base/measurement.hpp"

namespace thalweg::stats {

// One-way analysis of variance of two groups. Both fields are NaN if a group is empty or all values
// are equal.
struct Anova {
  double f = missing_value, p = missing_value;

  static Anova compute(std::span<const double> first_group, std::span<const double> second_group);
};

// Returns Holm-adjusted p-values. NaN entries stay NaN and do not count as tests.
std::vector<double> adjust_holm(std::vector<double> p_values);

}  // namespace thalweg::stats
