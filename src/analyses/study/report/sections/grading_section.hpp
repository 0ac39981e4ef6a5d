#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the section that evaluates regression predictions on each holdout partition: as values,
// as grades, against a limit, and as a ranking. Empty if there is at most one holdout partition and
// no grading.
document::Blocks make_grading_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
