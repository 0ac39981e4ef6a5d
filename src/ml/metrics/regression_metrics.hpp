#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ml/metrics/score.hpp"
#include "ml/postprocess/postprocessor.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {

double compute_rmse(std::span<const double> observed, std::span<const double> predicted);
// Returns the Winkler (1972) score: the interval's width, plus 2 / (1 - level) times the distance
// from `observed` to the interval.
double compute_interval_score(double observed, double lower, double upper, double level);

// Returns all regression metrics, with interval metrics only if `predictions` has intervals.
// Undefined metrics are NaN. Errors are measured against `clamped` (see
// LearningTask::clamp_to_censoring_bounds); all other statistics use `observed`.
std::vector<Score> compute_regression_scores(std::string_view partition,
                                             std::span<const double> observed,
                                             std::span<const double> clamped,
                                             const PredictionBatch& predictions, double level);

}  // namespace thalweg::ml
