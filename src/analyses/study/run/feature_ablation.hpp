#pragma once

#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "analyses/study/run/feature_prefilter.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

// Returns the scores of the learner of `best_candidate` on three feature subsets: probe readings,
// features known sooner than the target, and location.
std::vector<FeatureAblation> run_feature_ablations(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
    const FeaturePrefilter& prefilter, const model_selection::ModelCandidate& best_candidate,
    const std::vector<ml::Score>& best_scores);

}  // namespace thalweg::study
