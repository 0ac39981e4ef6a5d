#include "analyses/study/report/verdict/summary_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/verdict/classification.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

// The returned word is used as both a noun and a verb.
const char* get_estimates_word(const Analysis& analysis) {
  return analysis.horizon.empty() ? "estimates" : "forecasts";
}

// Returns "DO", or "DO 1d ahead".
std::string describe_target(const Analysis& analysis) {
  return analysis.target.name + (analysis.horizon.empty() ? "" : " " + analysis.horizon + " ahead");
}

// Returns a sentence if one sample dominates the scores of `partition`. Returns "" for a network,
// whose medians are robust to one sample.
std::string mention_dominant_error(const SummaryContext& context, std::string_view partition) {
  const std::optional<DominantError>& error =
      get_assessment(context.analysis, partition).dominant_error;
  if (!error || is_network(context.analysis, partition)) return {};
  return fmt::format(" That rests largely on one sample, in row {}: the others are off by {}.",
                     context.analysis.samples[error->sample].file_row,
                     context.format_in_target_unit(error->remaining_mae));
}

std::string describe_missing_skill(const SummaryContext& context) {
  const Analysis& analysis = context.analysis;
  const Skill* skill = find_naive_skill(analysis, context.partition);
  if (skill->status == SkillStatus::shown) {
    return has_classes(analysis)
               ? write_classification_headline(context)
               : fmt::format("Skill is not shown: {} does not vary in the held-out samples.",
                             analysis.target.name);
  }
  const bool is_conclusive = skill->status == SkillStatus::none;
  return fmt::format("{}: {}{} {} of {} are {} than {}.",
                     is_conclusive ? "The model has no skill" : "Skill is not shown",
                     is_network(analysis, context.partition) ? "station by station, " : "",
                     is_conclusive ? "its" : "the model’s", get_estimates_word(analysis),
                     describe_target(analysis), is_conclusive ? "no better" : "not clearly better",
                     context.describe_naive_baseline(context.partition));
}

std::string describe_numeric_skill(const SummaryContext& context) {
  const Analysis& analysis = context.analysis;
  const Assessment& assessment = context.assessment;
  const bool is_by_station = is_network(analysis, context.partition);
  const std::string error = context.format_in_target_unit(context.primary.typical_error) +
                            (is_by_station ? " at the typical station" : "");
  std::string baseline = context.describe_naive_baseline(context.partition);
  if (is_by_station) {
    baseline += fmt::format(" at {} of {}", context.primary.station_summary.better_count,
                            format_count(context.primary.station_summary.station_count, "station"));
  }
  if (assessment.is_rough && context.primary.fit <= 0) {
    return fmt::format(
        "The model does not follow the changes in {}: it is off by {} on average, "
        "though it beats {}.",
        describe_target(analysis), error, baseline);
  }
  return fmt::format("The model {} {}{} with an average error of {}{}.",
                     get_estimates_word(analysis), describe_target(analysis),
                     assessment.is_rough ? " only roughly," : "", error,
                     is_by_station ? ", and beats " + baseline : "");
}

std::string describe_primary_partition(const SummaryContext& context) {
  const SkillStatus status = context.assessment.skill_status;
  if (status == SkillStatus::untested) {
    return fmt::format("The model was fitted to {}, but its accuracy on new samples is unknown.",
                       context.analysis.target.name);
  }
  if (status != SkillStatus::shown) return describe_missing_skill(context);
  return has_classes(context.analysis) ? write_classification_headline(context)
                                       : describe_numeric_skill(context);
}

std::string describe_failed_validations(const SummaryContext& context) {
  const std::vector<ValidationAssessment>& validations = context.assessment.validations;
  std::string text = describe_validation(context, validations.front()) +
                     mention_dominant_error(context, validations.front().partition);
  const auto failure_count = std::ranges::count_if(validations, &ValidationAssessment::has_failed);
  if (failure_count > 1)
    text += fmt::format(" It fails {} of the {} validations.", failure_count, validations.size());
  // The text quotes the reference partition's scores, which must not be mistaken for a success.
  if (context.partition == "test" && context.assessment.skill_status != SkillStatus::shown)
    text += " Skill is not shown in the test either.";
  return text;
}

}  // namespace

std::string write_headline(const SummaryContext& context) {
  const Assessment& assessment = context.assessment;
  if (assessment.has_failed_validation()) return describe_failed_validations(context);
  std::string text =
      describe_primary_partition(context) + mention_dominant_error(context, context.partition);
  if (assessment.validations.empty() ||
      assessment.validations.front().partition == context.partition)
    return text;
  return text + " " + describe_validation(context, assessment.validations.front());
}

}  // namespace thalweg::study
