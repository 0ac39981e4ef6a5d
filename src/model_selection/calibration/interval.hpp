#pragma once

#include <span>

#include "ml/postprocess/postprocessor.hpp"

namespace thalweg::model_selection {

struct OutOfFoldPredictions {
  std::span<const double> observed, predicted;
  std::span<const double> ensemble_stddevs;  // Empty if the predictor provides none.
  bool is_in_time_order = false;             // If true, later errors get larger weights.
};

// Returns `interval` with conformal quantiles that cover the errors of `rows` at its level. It
// stays uncalibrated if the rank ceil((n + 1) level) exceeds the error count n. The residual scale
// mixes a constant with a term proportional to the prediction, and the mix with the best interval
// score is selected.
ml::ConformalInterval calibrate_interval(ml::ConformalInterval interval,
                                         const OutOfFoldPredictions& rows);
// As above, with a weight of at most 1 for each error. If `is_proportional`, the residual scale is
// proportional to the prediction, which must be positive.
ml::ConformalInterval calibrate_interval(ml::ConformalInterval interval,
                                         const OutOfFoldPredictions& rows,
                                         std::span<const double> weights,
                                         bool is_proportional = false);

}  // namespace thalweg::model_selection
