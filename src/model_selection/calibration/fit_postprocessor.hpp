#pragma once

#include <span>

#include "model_selection/learning_task.hpp"

namespace thalweg::model_selection {

// Returns `postprocessor` with the components that affect the error fitted to the out-of-fold `raw`
// values: the smearing factor of a log target, or the class calibration.
ml::Postprocessor fit_output_transform(ml::Postprocessor postprocessor, const LearningTask& task,
                                       std::span<const RowIndex> rows, std::span<const double> raw);

// Calls fit_output_transform(), then fits the prediction interval or the decision rules. Returns
// `postprocessor` unchanged if `raw` is empty.
ml::Postprocessor fit_postprocessor(ml::Postprocessor postprocessor, const LearningTask& task,
                                    std::span<const RowIndex> rows, const std::vector<double>& raw,
                                    std::span<const double> ensemble_stddevs = {});

}  // namespace thalweg::model_selection
