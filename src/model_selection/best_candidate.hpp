#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "model_selection/cross_validation.hpp"

namespace thalweg::model_selection {

// Returns the index of the selected candidate among those marked in `is_selectable`. The minimum of
// many errors on a few folds is optimistically biased, so the best candidate of the
// preferred learner is selected unless the candidate with the lowest error is significantly better.
std::size_t select_best_candidate(const NestedCvSplits& cv_splits,
                                  std::span<const ModelCandidate> candidates,
                                  std::span<const CandidateResult> results,
                                  const std::vector<bool>& is_selectable);

}  // namespace thalweg::model_selection
