#pragma once

#include <span>
#include <string>

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns a note on the --where conditions and the number of rows that match, or nullopt without
// conditions. Counts the rows of every analysis with the same target and split as the first of
// `analyses`.
std::optional<Diagnostic> describe_row_filters(const Result& result,
                                               std::span<const Analysis> analyses);

// Returns the verdict at the top of an analysis's report: the best trial's warnings, performance,
// comparisons, key inputs and generalization.
document::ModelSummary make_model_summary(const Result& result, const Analysis& analysis);

}  // namespace thalweg::study
