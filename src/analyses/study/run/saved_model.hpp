#pragma once

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "model_selection/calibration/periods.hpp"

namespace thalweg::study {

struct SavedModel {
  pipeline::Model model;
  std::vector<model_selection::PeriodError> period_errors;
};

// Returns `candidate` refitted on the training and test rows. It keeps the features,
// hyperparameters and postprocessor that were determined on the training rows.
SavedModel refit_best_candidate(const AnalysisPlan& plan, const model_selection::LearningTask& task,
                                const model_selection::ModelCandidate& candidate,
                                const model_selection::CandidateResult& result);

// Returns each input's fraction of the total absolute SHAP value of `trial`.
std::vector<double> compute_shap_fractions(const Trial& trial);

}  // namespace thalweg::study
