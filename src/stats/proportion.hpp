#pragma once

#include <cstddef>
#include <utility>

namespace thalweg::stats {

// Returns the 95% Wilson (1927) score interval of `success_count / trial_count`.
std::pair<double, double> compute_wilson_interval(std::size_t success_count,
                                                  std::size_t trial_count);

}  // namespace thalweg::stats
