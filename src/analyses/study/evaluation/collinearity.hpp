#pragma once

#include <vector>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the correlated pairs among the best trial's most important inputs, in order of
// importance. Reads the measurements of the first split in `result`.
std::vector<CorrelatedPair> find_correlated_pairs(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
