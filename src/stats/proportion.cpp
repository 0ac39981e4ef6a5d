#include "stats/proportion.hpp"

#include <cmath>

namespace thalweg::stats {

std::pair<double, double> compute_wilson_interval(std::size_t success_count,
                                                  std::size_t trial_count) {
  constexpr double z = 1.959964;
  const double centre = success_count + z * z / 2, denominator = trial_count + z * z;
  const double half_width = z * std::sqrt(static_cast<double>(success_count) *
                                              (trial_count - success_count) / trial_count +
                                          z * z / 4);
  return {success_count == 0 ? 0 : (centre - half_width) / denominator,
          success_count == trial_count ? 1 : (centre + half_width) / denominator};
}

}  // namespace thalweg::stats
