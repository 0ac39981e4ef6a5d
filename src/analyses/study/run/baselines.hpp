#pragma once

#include "analyses/study/plan/analysis_plan.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

model_selection::CandidateResult evaluate_mean_baseline(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits);
// Evaluates the persistence baseline. Training and out-of-fold rows are predicted from earlier
// training rows only. Holdout rows are predicted from all earlier rows, including those excluded
// from training.
model_selection::CandidateResult evaluate_persistence_baseline(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits);

}  // namespace thalweg::study
