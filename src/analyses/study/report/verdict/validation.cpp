#include "analyses/study/report/verdict/summary_context.hpp"

#include <fmt/core.h>

#include "analyses/study/report/verdict/classification.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {
namespace {

const char* describe_reference_partition(const Analysis& analysis) {
  return get_reference_partition(analysis) == "test" ? "in the test" : "in training";
}

std::string describe_validation_error(const SummaryContext& context, std::string_view partition) {
  const Analysis& analysis = context.analysis;
  return fmt::format(
      "it is off by {} on average{}, against {} {}",
      context.format_in_target_unit(get_assessment(analysis, partition).typical_error),
      is_network(analysis, partition) ? " at the typical station there" : " there",
      context.format_in_target_unit(
          get_assessment(analysis, get_reference_partition(analysis)).typical_error),
      describe_reference_partition(analysis));
}

std::string describe_validation_detections(const SummaryContext& context,
                                           std::string_view partition) {
  const Analysis& analysis = context.analysis;
  const ml::DetectionCounts counts = get_detections(analysis, get_best_trial(analysis), partition),
                            reference = get_detections(analysis, get_best_trial(analysis),
                                                       get_reference_partition(analysis));
  const std::string positive_class = format_class_name(analysis, analysis.classes.positive_class);
  const char* noun = get_sample_noun(context.result);
  if (counts.positive_count == 0) {
    return fmt::format("it flags {} of the {} there, and none is {}",
                       document::format_percent(counts.get_flagged_fraction()), noun,
                       positive_class);
  }
  std::string text = fmt::format("it finds {} of the {} {} there ({} of {}) by flagging {}",
                                 document::format_percent(counts.get_sensitivity()), positive_class,
                                 noun, counts.true_positive_count, counts.positive_count,
                                 document::format_percent(counts.get_flagged_fraction()));
  if (reference.positive_count == 0) return text;
  return fmt::format("{}, against {} by flagging {} {}", text,
                     document::format_percent(reference.get_sensitivity()),
                     document::format_percent(reference.get_flagged_fraction()),
                     describe_reference_partition(analysis));
}

}  // namespace

std::string describe_validation(const SummaryContext& context,
                                const ValidationAssessment& validation) {
  const auto& [partition, status] = validation;
  const bool is_numeric = !has_classes(context.analysis);
  const std::string numbers = is_numeric ? describe_validation_error(context, partition)
                                         : describe_validation_detections(context, partition);
  if (status == ValidationStatus::passed)
    return fmt::format("Skill is shown on “{}”: {}.", partition, numbers);
  if (status == ValidationStatus::not_shown)
    return fmt::format("Skill is not shown on “{}”: {}.", partition, numbers);
  std::string cause;
  if (status == ValidationStatus::worse_than_baseline) {
    cause = ", where it does worse than " + context.describe_naive_baseline(partition);
  } else if (status == ValidationStatus::no_fit) {
    cause = is_numeric ? fmt::format(", where its errors are larger than the changes in {}",
                                     context.analysis.target.name)
                       : ", where it is no better than chance";
  }
  return fmt::format("The model fails on “{}”{}: {}.", partition, cause, numbers);
}

}  // namespace thalweg::study
