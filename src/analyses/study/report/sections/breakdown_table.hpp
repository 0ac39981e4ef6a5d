#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the statistics and guideline of each variable in each breakdown group. Without a
// breakdown, lists only the variables that have a guideline, over all samples.
document::TableBlock make_breakdown_table(const Analysis& analysis);

}  // namespace thalweg::study
