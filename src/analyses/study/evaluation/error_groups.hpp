#pragma once

#include "analyses/study/result.hpp"

namespace thalweg::study {

// `predictions` must be a non-empty partition of a regression analysis.
ErrorGroups compute_error_groups(const Analysis& analysis, const Predictions& predictions);

}  // namespace thalweg::study
