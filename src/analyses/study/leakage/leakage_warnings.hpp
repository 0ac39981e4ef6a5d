#pragma once

#include <string>
#include <vector>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result.hpp"

namespace thalweg::study {

// Returns warnings that the scores of `analysis` may be optimistic, the most severe first.
std::vector<Diagnostic> find_leakage_warnings(const AnalysisPlan& plan, const Analysis& analysis);

}  // namespace thalweg::study
