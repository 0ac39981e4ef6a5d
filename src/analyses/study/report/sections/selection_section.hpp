#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the section that compares the input selectors. Empty if the analysis has none.
document::Blocks make_selection_section(const Result& result, const Analysis& analysis);

// Returns the trials on which the selectors are compared: those with the best trial's input set.
std::vector<const Trial*> list_selector_trials(const Analysis& analysis);

}  // namespace thalweg::study
