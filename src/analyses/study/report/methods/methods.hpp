// Returns a methods section for a paper, in the past tense. It describes only the steps that
// `result` records.
#pragma once

#include <string>

#include "analyses/study/report/methods/references.hpp"
#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

document::CopyableText write_methods(const Result& result, const Analysis& analysis);

// Returns the first paragraph of the methods: the samples, the preprocessing and the split.
std::string write_data_methods(const Result& result, const Analysis& analysis,
                               References& references);

// Returns a table of the learners, with their main and their non-default hyperparameters.
document::TableBlock make_learner_table(const Result& result);

}  // namespace thalweg::study
