// Autoregressive offset (base margin) for forecasts. The offset feature holds the target's last
// known value. Trees cannot extrapolate to an unseen level, but they can predict the change from
// that value.
#pragma once

#include <cstddef>
#include <optional>

#include "ml/learners/learner.hpp"

namespace thalweg::model_selection {

// Regresses the target on `offset_feature`, fits `learner` to the residuals, and returns the sum as
// a Blend. The slope is near 1 for a persistent series and near 0 for an uncorrelated one. Returns
// a plain fit if `offset_feature` is nullopt or the trait `uses_offset` is false.
ml::Predictor fit_with_offset(const ml::Learner& learner, const ml::TrainingSet& data,
                              std::optional<std::size_t> offset_feature, Random random);

}  // namespace thalweg::model_selection
