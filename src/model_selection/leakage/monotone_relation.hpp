#pragma once

#include <span>

namespace thalweg::model_selection {

// Whether `feature` is a monotone function of `target`, or the reverse, as with a tariff, a capped
// value, a grade or a pass/fail flag. A real measurement has noise, which reverses the order of
// rows whose targets are close. Rows where either value is missing are ignored.
bool has_monotone_relation(std::span<const double> feature, std::span<const double> target);

}  // namespace thalweg::model_selection
