#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the comparison of each learner's best trial: scores, significance of differences, ratings
// and timings.
document::Blocks make_comparison_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
