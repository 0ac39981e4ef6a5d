#pragma once

#include <span>

#include "pipeline/model.hpp"

namespace thalweg::model_selection {

// Returns the transform from `predicted` back to the target's unit. If `is_log`, it includes Duan's
// (1983) smearing factor: the mean of the exponentiated residuals, with later rows weighted more if
// `is_in_time_order`.
ml::TargetScale fit_target_scale(bool is_log, std::span<const double> observed,
                                 std::span<const double> predicted, bool is_in_time_order);

}  // namespace thalweg::model_selection
