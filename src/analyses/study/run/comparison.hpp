// Compares the holdout predictions of each learner's best trial.
#pragma once

#include <string>
#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"

namespace thalweg::study {

// Sets `analysis.comparisons`, and the per-station scores of each learner's best trial.
void compare_best_trials(const AnalysisPlan& plan, Analysis& analysis);

}  // namespace thalweg::study
