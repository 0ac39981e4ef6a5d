#include "analyses/study/report/verdict/classification.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/result_queries.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

// With fewer positives, the 95% interval of the sensitivity can be wider than 0.33.
constexpr std::size_t min_reliable_positive_count = 30;

std::string format_positive_class(const SummaryContext& context) {
  return format_class_name(context.analysis, context.analysis.classes.positive_class);
}

std::string describe_detections(const SummaryContext& context, const ml::DetectionCounts& counts) {
  const ClassificationInfo& classes = context.analysis.classes;
  const auto [lower, upper] = counts.get_sensitivity_interval();
  return fmt::format(" {} flags {}, finds {} ({}; 95% interval {} to {}) and misses {}.",
                     classes.rule == "sensitivity" ? format_rule_title(classes, 0) + ", it" : "It",
                     counts.flagged_count, counts.true_positive_count,
                     document::format_percent(counts.get_sensitivity()),
                     document::format_percent(lower), document::format_percent(upper),
                     counts.get_false_negative_count());
}

}  // namespace

// The file name is the only indication of what was sampled.
const char* get_sample_noun(const Result& result) {
  std::string name = normalize_name(get_source_file_name(result));
  std::ranges::replace_if(name, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::contains(split(name, ' '), "wells") ? "wells" : "samples";
}

std::string write_classification_headline(const SummaryContext& context) {
  const ml::DetectionCounts counts =
      get_detections(context.analysis, context.best_trial, context.partition);
  const std::string& target = context.analysis.target.name;
  const char* noun = get_sample_noun(context.result);
  if (counts.positive_count == 0) {
    return fmt::format(
        "No held-out sample is {} in {}, so how many such {} the model would find is not shown.",
        format_positive_class(context), target, noun);
  }
  if (counts.get_sensitivity() <= counts.get_flagged_fraction()) {
    return fmt::format(
        "The model flags {} of {} for {} and finds {} of the {} ones, which is no better than "
        "chance.",
        document::format_percent(counts.get_flagged_fraction()), noun, target,
        document::format_percent(counts.get_sensitivity()), format_positive_class(context));
  }
  return fmt::format("The model flags {} for {}: test these {} of {} to find {} of the {} ones.{}",
                     noun, target, document::format_percent(counts.get_flagged_fraction()), noun,
                     document::format_percent(counts.get_sensitivity()),
                     format_positive_class(context),
                     counts.positive_count < min_reliable_positive_count
                         ? fmt::format(" That rests on only {} of them.", counts.positive_count)
                         : "");
}

std::string describe_classification_performance(const SummaryContext& context) {
  const ml::DetectionCounts counts =
      get_detections(context.analysis, context.best_trial, context.partition);
  const std::string range =
      format_class_range(context.analysis, context.analysis.classes.positive_class);
  std::string text =
      fmt::format("Of {}, {} {} {}{}.", describe_primary_samples(context), counts.positive_count,
                  counts.positive_count == 1 ? "is" : "are", format_positive_class(context),
                  range.empty() ? "" : " (" + range + ")");
  if (counts.positive_count > 0) text += describe_detections(context, counts);
  if (std::isnan(context.get_score("auc"))) return text;
  return fmt::format("{} Its ranking scores {} (AUC), where 0.5 is chance and 1 is perfect.", text,
                     document::format_fixed(context.get_score("auc"), 2));
}

std::string describe_majority_class_accuracy(const SummaryContext& context) {
  const std::vector<Sample> samples = get_partition_samples(context.analysis, context.partition);
  for (const std::size_t majority_class : make_indices(context.analysis.classes.names.size())) {
    const double fraction =
        static_cast<double>(std::ranges::count(samples, majority_class, get_class_index)) /
        samples.size();
    if (fraction < 0.5 || majority_class == context.analysis.classes.positive_class) continue;
    return fmt::format(
        " Per cent correct is no guide: calling every sample {} is {} correct, and finds no {} "
        "one.",
        format_class_name(context.analysis, majority_class), document::format_percent(fraction),
        format_positive_class(context));
  }
  return {};
}

}  // namespace thalweg::study
