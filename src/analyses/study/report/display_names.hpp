// Display names of a study's partitions, classes and models.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "analyses/study/result.hpp"
#include "document/formatting.hpp"

namespace thalweg::study {

// Returns a heading: "Training", "Cross-validation" or "Test".
std::string format_partition_title(std::string_view partition);
// Returns a phrase for use in a sentence: "the test samples".
std::string format_partition_phrase(std::string_view partition);
// Returns a class name for use in a sentence, quoted unless it is low, medium or high: “Type 2”.
std::string format_class_name(const Analysis& analysis, std::size_t class_index);
// Returns "over 5 up to 10 µg/L", or "" if the classes are not defined by thresholds.
std::string format_class_range(const Analysis& analysis, std::size_t class_index);
// Returns "at most 30 mg/L". The analysis must have a limit.
std::string describe_limit(const Analysis& analysis);

// Returns the display name of the trial's learner: "XGBoost".
std::string get_learner_title(const Result& result, const Trial& trial);
// Returns "XGBoost, set 2, F statistic". Includes the input set if there are several, and any
// selector.
std::string format_trial_label(const Result& result, const Analysis& analysis, const Trial& trial);
// Returns "F statistic", "Mutual information", "Recursive elimination" or "No selection".
std::string get_selector_title(std::string_view selector);
// Returns the data file's name without its directory, which a report must not disclose.
std::string get_source_file_name(const Result& result);
// Returns "COD (mg/L)", followed by any forecast horizon and group, and by the split if the study
// has several.
std::string format_analysis_subject(const Result& result, const Analysis& analysis);

// Returns a heading: "Classes weighed equally".
std::string format_rule_title(const ClassificationInfo& classes, std::size_t rule);
// Returns a phrase for use in a sentence: "weighing the classes equally".
std::string format_rule_phrase(const ClassificationInfo& classes, std::size_t rule);

// Returns the name of `baseline` for tables and the methods: "the training mean".
std::string format_baseline_name(const Analysis& analysis, const Trial& baseline,
                                 std::string_view partition);
// Returns the name of `baseline` for the summary: "always guessing the average".
std::string describe_baseline(const Analysis& analysis, const Trial& baseline,
                              std::string_view partition);
// Returns "−0.05 to 0.21".
std::string format_skill_interval(const Skill& skill);
// Returns "TOC with BOD5 (0.86)".
std::string format_correlated_pair(const CorrelatedPair& pair);

}  // namespace thalweg::study
