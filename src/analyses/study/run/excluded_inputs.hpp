#pragma once

#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns the columns that were excluded as sparse or as leaking, and whose rank correlation with
// the target is strong and significant. Exclusions that the user requested are not returned.
// The result is only reported: it uses test rows, so it must not influence a fit.
std::vector<ExcludedInput> find_important_excluded_inputs(const AnalysisPlan& plan);

}  // namespace thalweg::study
