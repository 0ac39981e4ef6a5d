#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the section on the best trial's scores on each holdout partition, at each station, and
// with only the inputs that are available early.
document::Blocks make_generalization_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
