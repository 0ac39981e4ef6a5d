#pragma once

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "model_selection/fold.hpp"

namespace thalweg::study {

// Returns an Analysis with the fields that need no fitted model: the samples, the variables and
// their statistics, and the preprocessing notes.
Analysis describe_data(const AnalysisPlan& plan, const model_selection::Fold& outer_fold);

}  // namespace thalweg::study
