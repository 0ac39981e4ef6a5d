#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the section on SHAP values: global importances, and the explanation of one sample.
document::Blocks make_explanation_section(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
