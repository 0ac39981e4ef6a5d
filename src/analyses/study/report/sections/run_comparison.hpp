#pragma once

#include <vector>

#include "analyses/study/report/queries/runs.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns blocks that compare the learners across splits, and across targets and selectors. `runs`
// must have no groups.
document::Blocks make_run_comparison(const Result& result,
                                     const std::vector<RepeatedAnalysis>& runs);

}  // namespace thalweg::study
