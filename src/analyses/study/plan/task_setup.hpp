#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyses/study/plan/analysis_spec.hpp"
#include "base/diagnostic.hpp"
#include "model_selection/learning_task.hpp"

namespace thalweg::study {

// Returns the target's encoder. Throws InsufficientDataError if a regression target has no
// variation in `training_rows`.
features::FeatureEncoder fit_target_encoder(const AnalysisSpec& spec,
                                            std::span<const RowIndex> training_rows);

// Returns the task for `training_rows`, without features. Throws InsufficientDataError if those
// rows do not allow the task that the options ask for.
model_selection::LearningTask make_learning_task(const AnalysisSpec& spec,
                                                 model_selection::Splitter splitter,
                                                 features::FeatureEncoder target_encoder,
                                                 std::span<const RowIndex> training_rows,
                                                 std::vector<Diagnostic>& notes);

}  // namespace thalweg::study
