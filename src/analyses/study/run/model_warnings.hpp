#pragma once

#include <span>

#include "analyses/study/plan/analysis_plan.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

// Returns warnings about the limitations of the fitted models.
std::vector<Diagnostic> find_model_warnings(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
    std::span<const model_selection::ModelCandidate> candidates,
    std::span<const model_selection::CandidateResult> results, std::size_t best_index);

}  // namespace thalweg::study
