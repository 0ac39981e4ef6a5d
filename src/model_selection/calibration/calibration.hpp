#pragma once

#include <span>

#include "ml/postprocess/postprocessor.hpp"

namespace thalweg::model_selection {

// Returns `calibration` with the slope and offsets that minimize the log loss of the out-of-fold
// `raw` values. Labels are smoothed as in Platt (1999) scaling, so separable classes get finite
// logits.
ml::Calibration fit_calibration(ml::Calibration calibration, std::span<const double> observed,
                                std::span<const double> raw);

// Returns `balanced` with its cost ratio shifted from `adjacent_class` towards the positive class,
// as far as the expected loss on the out-of-fold `probabilities` stays within one standard error.
// This costs little because mean sensitivity, which the balanced rule maximizes, is flat near its
// optimum when two classes overlap.
ml::DecisionRule fit_cost_ratio(ml::DecisionRule balanced, std::size_t adjacent_class,
                                std::span<const double> probabilities);

// Returns the probability threshold for `positive_class` that achieves `sensitivity` on new rows:
// the order statistic of rank floor((n + 1) (1 - sensitivity)) among the n positive rows, or the
// minimum if that rank is 0.
double find_sensitivity_threshold(double sensitivity, std::size_t positive_class,
                                  std::span<const double> observed,
                                  std::span<const double> probabilities);

}  // namespace thalweg::model_selection
