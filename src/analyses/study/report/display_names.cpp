#include "analyses/study/report/display_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/learner_texts.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/text.hpp"

namespace thalweg::study {

std::string format_partition_title(std::string_view partition) {
  if (partition == "train") return "Training";
  if (partition == "cv") return "Cross-validation";
  if (partition == "test") return "Test";
  return partition == "all" ? "All" : std::string(partition);
}

std::string format_partition_phrase(std::string_view partition) {
  if (partition == "train") return "the training samples";
  if (partition == "cv") return "the cross-validation samples";
  return partition == "test" ? "the test samples" : fmt::format("“{}”", partition);
}

std::string format_class_name(const Analysis& analysis, std::size_t class_index) {
  const std::string& name = analysis.classes.names.at(class_index);
  return name == "low" || name == "medium" || name == "high" ? name : "“" + name + "”";
}

std::string format_class_range(const Analysis& analysis, std::size_t class_index) {
  const std::vector<double>& thresholds = analysis.classes.thresholds;
  if (thresholds.empty()) return {};
  std::vector<std::string> words;
  if (class_index > 0) words.push_back(fmt::format("over {:g}", thresholds[class_index - 1]));
  if (class_index < thresholds.size())
    words.push_back(fmt::format("up to {:g}", thresholds[class_index]));
  if (!analysis.target.unit.empty()) words.push_back(analysis.target.unit);
  return join(words, " ");
}

std::string describe_limit(const Analysis& analysis) {
  const std::string text = analysis.grading.limit.value_or(water::Range{}).to_string();
  return analysis.target.unit.empty() ? text : text + " " + analysis.target.unit;
}

std::string get_learner_title(const Result& result, const Trial& trial) {
  const auto match = std::ranges::find(result.learners, trial.model, &LearnerSummary::name);
  return match == result.learners.end() ? trial.model : match->title;
}

std::string format_trial_label(const Result& result, const Analysis& analysis, const Trial& trial) {
  std::string label = get_learner_title(result, trial);
  if (analysis.input_sets.size() > 1 && trial.input_set > 0)
    label += fmt::format(", set {}", trial.input_set);
  return trial.selector.empty() ? label : label + ", " + get_selector_title(trial.selector);
}

std::string get_selector_title(std::string_view selector) {
  if (selector == "f_statistic") return "F statistic";
  if (selector == "mutual_information") return "Mutual information";
  return selector == "rfe" ? "Recursive elimination" : "No selection";
}

std::string get_source_file_name(const Result& result) {
  return std::filesystem::path(result.source).filename();
}

std::string format_analysis_subject(const Result& result, const Analysis& analysis) {
  std::string subject = document::append_unit(analysis.target.name, analysis.target.unit);
  if (!analysis.horizon.empty()) subject += ", forecast " + analysis.horizon + " ahead";
  if (!analysis.group.empty()) subject += ", " + analysis.group;
  const auto has_different_split = [&](const Analysis& other) {
    return other.split != analysis.split;
  };
  if (std::ranges::any_of(result.analyses, has_different_split))
    subject += ", split " + analysis.split;
  return subject;
}

std::string format_rule_title(const ClassificationInfo& classes, std::size_t rule) {
  const std::string& name = get_rule_name(classes, rule);
  if (name == "sensitivity")
    return "Set to find " + document::format_exact_percent(classes.sensitivity);
  return name == "balanced" ? "Classes weighed equally" : "Likeliest class";
}

std::string format_rule_phrase(const ClassificationInfo& classes, std::size_t rule) {
  const std::string& name = get_rule_name(classes, rule);
  if (name == "sensitivity")
    return "aiming to find " + document::format_exact_percent(classes.sensitivity);
  return name == "balanced" ? "weighing the classes equally" : "taking the likeliest class";
}

std::string format_baseline_name(const Analysis& analysis, const Trial& baseline,
                                 std::string_view partition) {
  if (baseline.model != "mean" || has_classes(analysis))
    return describe_baseline(analysis, baseline, partition);
  return uses_station_means(analysis, partition) ? "each station’s training mean"
                                                 : "the training mean";
}

std::string describe_baseline(const Analysis& analysis, const Trial& baseline,
                              std::string_view partition) {
  if (baseline.model == "persistence")
    return analysis.horizon.empty() ? "repeating the previous sample"
                                    : "repeating the last known result";
  if (const ml::LearnerTraits& traits = get_traits(baseline);
      traits.role == ml::LearnerRole::baseline)
    return std::string(traits.noun_phrase);
  const bool is_by_station = uses_station_means(analysis, partition);
  if (has_classes(analysis))
    return is_by_station ? "going by how common each class is at the station"
                         : "going by how common each class is";
  return is_by_station ? "guessing each station’s average" : "always guessing the average";
}

std::string format_skill_interval(const Skill& skill) {
  if (std::isnan(skill.lower) || std::isnan(skill.upper)) return "unknown";
  // The sign of a bound determines the skill status, so a bound near zero gets more decimals.
  const auto bound = [](double value) {
    return document::format_fixed(value, std::abs(value) < 0.005 ? 4 : 2);
  };
  return bound(skill.lower) + " to " + bound(skill.upper);
}

std::string format_correlated_pair(const CorrelatedPair& pair) {
  return fmt::format("{} with {} ({})", pair.first, pair.second,
                     document::format_fixed(pair.correlation, 2));
}

}  // namespace thalweg::study
