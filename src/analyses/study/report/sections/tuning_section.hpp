#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the hyperparameter search results of each learner's best trial. Empty if none was tuned.
document::Blocks make_tuning_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
