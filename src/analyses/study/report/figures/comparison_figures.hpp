#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the figures that compare all learners: the main figure, then the others in a collapsible
// section.
document::Blocks make_comparison_figures(const Result& result, const Analysis& analysis);
// Returns a plot of each learner's error on each input set. Empty if there is only one set.
document::Figure make_input_set_figure(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
