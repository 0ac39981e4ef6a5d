#pragma once

#include <string>
#include <string_view>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns true if Moriasi's ratings apply to the primary partition. They are defined for a monthly
// series of flow, sediment, nitrogen or phosphorus at one site.
bool do_ratings_apply(const Analysis& analysis);

// Returns the rating of Moriasi et al. (2007): "very good", "good", "satisfactory" or
// "unsatisfactory". Returns "" for a non-finite score.
std::string rate_nse(double nse);
// As rate_nse, but also returns "" unless `determinand` is flow, sediment, nitrogen or phosphorus,
// which have published limits.
std::string rate_pbias(double pbias, std::string_view determinand);

// Returns true if `r2` is above 0.8 and `cvrmse` is in [0, 30) per cent.
bool meets_acceptance_criteria(double r2, double cvrmse);

// Returns the ratings of `trial` on the primary partition.
Ratings rate_trial(const Analysis& analysis, const Trial& trial);

}  // namespace thalweg::study
