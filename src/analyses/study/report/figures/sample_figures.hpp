#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Figures of the samples by class. Both are empty for regression, and the map is empty without
// coordinates.
document::Figure make_class_count_figure(const Analysis& analysis);
document::Figure make_sample_map(const Analysis& analysis);

}  // namespace thalweg::study
