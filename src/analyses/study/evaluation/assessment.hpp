#pragma once

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Sets `analysis.assessment`. The skills must be classified, and the best trial evaluated.
void assess_analysis(Analysis& analysis);

}  // namespace thalweg::study
