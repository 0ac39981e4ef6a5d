#pragma once

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "model_selection/fold.hpp"

namespace thalweg::study {

// Sets the target and inputs of `analysis` with their statistics, and its breakdown if
// --summarise-by is set.
void describe_variables(const AnalysisPlan& plan, const model_selection::Fold& outer_fold,
                        Analysis& analysis);

}  // namespace thalweg::study
