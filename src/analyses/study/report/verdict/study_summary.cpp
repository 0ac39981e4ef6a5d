#include "analyses/study/report/verdict/study_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/runs.hpp"
#include "analyses/study/report/verdict/model_summary.hpp"
#include "analyses/study/report/verdict/split_description.hpp"
#include "analyses/study/report/verdict/study_warnings.hpp"
#include "analyses/study/report/verdict/summary_context.hpp"
#include "analyses/study/report/verdict/warnings.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_quoted_analyses = 3, max_headlines = 12;

std::string describe_skill_counts(std::span<const Assessment> assessments) {
  const auto count_status = [&](SkillStatus status) -> std::size_t {
    return std::ranges::count(assessments, status, &Assessment::skill_status);
  };
  if (count_status(SkillStatus::untested) == assessments.size())
    return "No samples were held out, so the models’ accuracy on new samples is unknown.";
  if (count_status(SkillStatus::shown) == assessments.size())
    return "In each analysis the model clearly beats a simple guess.";
  if (count_status(SkillStatus::not_shown) == assessments.size())
    return "Skill is not shown: in no analysis does the model clearly beat a simple guess.";
  std::vector<std::string> clauses;
  for (const auto& [status, phrase] :
       {std::pair{SkillStatus::shown, "the model clearly beats a simple guess"},
        {SkillStatus::not_shown, "skill is not shown"},
        {SkillStatus::none, "the model has no skill"},
        {SkillStatus::untested, "no samples were held out"}}) {
    if (const std::size_t count = count_status(status); count > 0)
      clauses.push_back(fmt::format("{} in {}", phrase, count));
  }
  return fmt::format("Of {} analyses, {}.", assessments.size(), document::format_list(clauses));
}

std::string write_study_headline(std::span<const Assessment> assessments) {
  const auto failure_count = std::ranges::count_if(assessments, &Assessment::has_failed_validation);
  if (failure_count > 0) {
    return fmt::format("The model fails a validation in {} of the {} analyses.", failure_count,
                       assessments.size());
  }
  const auto inconclusive_count =
      std::ranges::count(assessments, false, &Assessment::has_passed_validations);
  return describe_skill_counts(assessments) +
         (inconclusive_count == 0
              ? ""
              : fmt::format(" Skill on a validation is not shown in {}.", inconclusive_count));
}

// Returns the headline of each analysis that passes `filter`, prefixed with its subject if there
// are several analyses.
std::vector<std::string> list_headlines(const Result& result, const auto& filter) {
  std::vector<std::string> headlines;
  for (const Analysis& analysis : result.analyses) {
    const SummaryContext context{result, analysis};
    if (!std::invoke(filter, context.assessment)) continue;
    headlines.push_back(
        (result.analyses.size() == 1 ? "" : format_analysis_subject(result, analysis) + ": ") +
        write_headline(context));
  }
  return headlines;
}

std::vector<std::string> list_all_headlines(const Result& result) {
  return list_headlines(result, [](const Assessment&) { return true; });
}

std::vector<std::string> quote_failed_validations(const Result& result) {
  std::vector<std::string> headlines = list_headlines(result, &Assessment::has_failed_validation);
  truncate_to(headlines, max_quoted_analyses);
  return headlines;
}

std::string describe_score_range(const std::vector<RepeatedAnalysis>& runs) {
  std::vector<double> scores;
  for (const RepeatedAnalysis& run : runs) {
    for (const Analysis* analysis : run.repeats) {
      if (get_primary_partition(*analysis) != "train" && std::isfinite(get_primary_fit(*analysis)))
        scores.push_back(get_primary_fit(*analysis));
    }
  }
  if (scores.empty()) return {};
  std::ranges::sort(scores);
  const double median = stats::compute_sample_quantile(scores, 0.5);
  const auto negative_count = std::ranges::lower_bound(scores, 0.0) - scores.begin();
  const Analysis& first = runs.front().first();
  return fmt::format(
      "On held-out samples, {0} runs from {1} to {2}, with a median of {3}{4}. {0} is 1 for a "
      "perfect model, and {5}.",
      std::string(get_fit_metric(first).title), document::format_fixed(scores.front(), 2),
      document::format_fixed(scores.back(), 2), document::format_fixed(median, 2),
      negative_count == 0
          ? ""
          : fmt::format(", and is below zero in {} of {}", negative_count, scores.size()),
      has_classes(first) ? "0.5 for one that ranks by chance"
                         : "0 for one no better than those samples’ own mean");
}

std::string describe_study_performance(const Result& result) {
  std::vector<std::string> sentences;
  if (result.analyses.size() <= max_quoted_analyses) {
    sentences = list_all_headlines(result);
  } else {
    sentences = quote_failed_validations(result);
    sentences.append_range(
        map_to_vector(group_by_task_type(group_repeats(result)), describe_score_range));
  }
  std::string text = join(sentences, " ");
  if (!result.skipped.empty())
    text += fmt::format(" {} more could not be made, for the reasons listed below.",
                        result.skipped.size());
  return text;
}

// Compares the scores of each target that has both a random and a temporal split. If none has,
// describes the first run's split.
std::string compare_split_kinds(const std::vector<RepeatedAnalysis>& runs) {
  std::vector<std::string> scores;
  std::string reason;
  for (const RepeatedAnalysis& temporal_run : runs) {
    if (get_split_kind(temporal_run.first()) != "time" || scores.size() == max_quoted_analyses)
      continue;
    const auto random_run = std::ranges::find_if(runs, [&](const RepeatedAnalysis& run) {
      return run.target == temporal_run.target && run.group == temporal_run.group &&
             is_random_split(run.first());
    });
    if (random_run == runs.end()) continue;
    scores.push_back(fmt::format(
        "For {}{}, the score ({}, where 1 is perfect) is {} when split at random and {} by time.",
        temporal_run.target, temporal_run.group.empty() ? "" : " at " + temporal_run.group,
        std::string(get_fit_metric(temporal_run.first()).title),
        document::format_fixed(random_run->compute_mean(get_primary_fit), 2),
        document::format_fixed(temporal_run.compute_mean(get_primary_fit), 2)));
    if (reason.empty())
      reason = describe_split_difference(random_run->first(), temporal_run.first());
  }
  if (!scores.empty()) return join(scores, " ") + " " + reason;
  return runs.front().group.empty() ? describe_split(runs.front().first()) : "";
}

}  // namespace

std::string format_target_names(const Result& result) {
  return document::format_list(get_unique_values(
      result.analyses, [](const Analysis& analysis) { return analysis.target.name; }));
}

std::vector<Diagnostic> summarize_study(const Result& result) {
  std::vector<std::string> headlines;
  if (result.analyses.size() <= max_headlines) {
    headlines = list_all_headlines(result);
  } else {
    headlines = {write_study_headline(map_to_vector(result.analyses, &Analysis::assessment))};
    headlines.append_range(quote_failed_validations(result));
  }
  std::vector<Diagnostic> lines = map_to_vector(headlines, [](const std::string& headline) {
    return make_diagnostic({"study_headline", "{headline}"}, {{"headline", headline}});
  });
  if (auto scope = describe_row_filters(result, result.analyses))
    lines.push_back(std::move(*scope));
  if (!result.skipped.empty()) {
    lines.push_back(make_diagnostic(
        {"groups_skipped", "Not analysed: {groups}. The report says why."},
        {{"groups", format_count(get_unique_values(result.skipped, &SkippedAnalysis::group).size(),
                                 "group")}}));
  }
  for (Diagnostic& warning : summarize_warnings(result)) {
    warning.message_template.insert(0, "Caution: ");
    lines.push_back(std::move(warning));
  }
  return lines;
}

document::ModelSummary make_study_summary(const Result& result) {
  const std::vector<Assessment> assessments = map_to_vector(result.analyses, &Analysis::assessment);
  std::vector<std::string> warnings = map_to_vector(summarize_warnings(result), format_message);
  if (std::ranges::any_of(result.analyses, has_classes))
    warnings.emplace_back(classification_disclaimer);
  if (!std::ranges::all_of(result.analyses, has_classes))
    warnings.emplace_back(regression_disclaimer);
  return {
      .subject = format_target_names(result),
      .headline = write_study_headline(assessments),
      .scope = describe_row_filters(result, result.analyses).transform(format_message).value_or(""),
      .is_reliable = std::ranges::all_of(assessments, &Assessment::is_reliable),
      .performance = describe_study_performance(result),
      .generalization = compare_split_kinds(group_repeats(result)),
      .warnings = std::move(warnings)};
}

}  // namespace thalweg::study
