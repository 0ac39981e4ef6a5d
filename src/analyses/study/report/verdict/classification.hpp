// The sentences of a ModelSummary that are specific to classification.
#pragma once

#include <string>

#include "analyses/study/report/verdict/summary_context.hpp"

namespace thalweg::study {

// Returns "wells" if the file's name has that word, and otherwise "samples".
const char* get_sample_noun(const Result& result);
std::string write_classification_headline(const SummaryContext& context);
std::string describe_classification_performance(const SummaryContext& context);
// Returns a caveat on accuracy, or "" unless a class other than the positive class has at least
// half of the samples.
std::string describe_majority_class_accuracy(const SummaryContext& context);

}  // namespace thalweg::study
