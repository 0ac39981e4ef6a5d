#pragma once

#include "analyses/study/leakage/target_leakage.hpp"
#include "analyses/study/plan/study_config.hpp"

namespace thalweg::study {

// Returns the `inputs` that reveal a target value before it is known. Uses only `training_rows`.
std::vector<LeakageFinding> detect_input_leakage(const StudyConfig& config,
                                                 const dataset::Columns& inputs,
                                                 const TargetSpec& target,
                                                 std::span<const RowIndex> training_rows);

}  // namespace thalweg::study
