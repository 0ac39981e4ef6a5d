#pragma once

#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "analyses/study/run/feature_prefilter.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

// The model candidates of an analysis: one per combination of selector, feature set and learner.
struct CandidateSet {
  // Runs each selector on the outer fold and on each inner fold. Each run is one progress step.
  CandidateSet(const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
               const FeaturePrefilter& prefilter);

  std::vector<model_selection::ModelCandidate> candidates;
  std::vector<Trial> trials;  // One per candidate, with only the identifying fields set.
  std::vector<Selection> selections;
};

}  // namespace thalweg::study
