#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace thalweg::stats {

// Returns the factor, at least 1, by which serial dependence inflates the variance of the
// enrichment score under the null hypothesis. It is Bartlett's 1 + 2 sum_k r_x(k) r_m(k), where x
// is whether a score is above the median and m is membership. The samples must be in time order.
double estimate_variance_inflation(std::span<const double> scores,
                                   const std::vector<bool>& is_member,
                                   std::span<const std::size_t> stations);

}  // namespace thalweg::stats
