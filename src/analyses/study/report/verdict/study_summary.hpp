#pragma once

#include "analyses/study/result.hpp"
#include "base/diagnostic.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the summary at the top of the report of a study with several analyses.
document::ModelSummary make_study_summary(const Result& result);

// Returns the lines printed at the end of a study: the headline of each analysis (or one headline
// for many), then any row filters, and the warnings.
std::vector<Diagnostic> summarize_study(const Result& result);

// Returns "COD and BOD5".
std::string format_target_names(const Result& result);

}  // namespace thalweg::study
