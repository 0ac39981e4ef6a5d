#pragma once

#include <cstddef>
#include <optional>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"
#include "base/progress.hpp"
#include "pipeline/model.hpp"

namespace thalweg::study {

struct AnalysisOutput {
  Analysis analysis;
  // The best candidate, refitted on the training and test rows. Set only for the study's first
  // split.
  std::optional<pipeline::Model> model;
};

// Returns the approximate number of progress steps that `execute_analysis` takes for `plan`.
std::size_t estimate_progress_steps(const AnalysisPlan& plan);
AnalysisOutput execute_analysis(const AnalysisPlan& plan, Progress& progress);

}  // namespace thalweg::study
