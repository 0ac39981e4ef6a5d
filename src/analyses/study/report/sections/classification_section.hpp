#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the section on classification performance: counts by decision rule, confusion matrices
// and curves.
document::Blocks make_classification_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
