#include "analyses/study/report/verdict/summary_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/learner_texts.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_learners_named = 3;

std::string describe_learner(const Result& result, const Trial& trial) {
  const std::string phrase = get_learner_phrase(result, trial);
  const std::string_view definition = get_traits(trial).short_definition;
  return definition.empty() ? phrase : fmt::format("{} ({})", phrase, definition);
}

// Returns "25% lower" for a skill of 0.25.
std::string describe_error_change(double skill) {
  return document::format_percent(std::abs(skill)) + (skill < 0 ? " higher" : " lower");
}

// Returns "25% lower (95% interval 10% to 40%)".
std::string describe_skill(const Skill& skill) {
  if (!std::isfinite(skill.value)) return "higher";  // The other model has no error.
  const std::string change = describe_error_change(skill.value);
  if (std::isnan(skill.lower) || std::isnan(skill.upper))
    return change + ", on too few samples to rule out chance";
  if (skill.status == SkillStatus::not_shown) {
    return fmt::format("{}, which could be chance (95% interval {} to {})", change,
                       describe_error_change(skill.lower), describe_error_change(skill.upper));
  }
  const auto [lower, upper] = std::minmax({std::abs(skill.lower), std::abs(skill.upper)});
  return fmt::format("{} (95% interval {} to {})", change, document::format_percent(lower),
                     document::format_percent(upper));
}

std::string compare_with_naive_baseline(const SummaryContext& context, const Skill& skill) {
  const std::string baseline = context.describe_naive_baseline(context.partition);
  if (has_classes(context.analysis)) {
    return fmt::format("Compared with {}, the error of its probabilities (log loss) is {}.",
                       baseline, describe_skill(skill));
  }
  constexpr const char* rmse = "its error with large misses counted more (RMSE)";
  if (is_network(context.analysis, context.partition)) {
    return fmt::format("Compared station by station with {}, {} is {}.", baseline, rmse,
                       describe_skill(skill));
  }
  const double baseline_rmse =
      ml::get_score_value(context.analysis.trials[skill.trial].scores, context.partition, "rmse");
  return fmt::format("Compared with {}, {} is {} against {}: {}.", baseline, rmse,
                     context.format_in_target_unit(context.get_score("rmse")),
                     context.format_in_target_unit(baseline_rmse), describe_skill(skill));
}

// A forecast is always compared with persistence, even if another baseline is stronger.
std::string compare_with_persistence(const SummaryContext& context, const Skill& naive_skill) {
  const Analysis& analysis = context.analysis;
  const Skill* skill = find_skill_over(analysis, context.partition, "persistence");
  if (analysis.horizon.empty() || skill == nullptr || skill == &naive_skill) return {};
  return fmt::format(" Compared with {}, it is {}.",
                     describe_baseline(analysis, analysis.trials[skill->trial], context.partition),
                     describe_skill(*skill));
}

std::string compare_with_linear_model(const SummaryContext& context) {
  const Skill* skill =
      find_skill_over(context.analysis, context.partition, ml::get_baseline_learner_traits().name);
  if (skill == nullptr) return {};
  if (skill->status == SkillStatus::shown) return " It clearly beats a linear model.";
  return skill->is_clearly_negative ? " A linear model does clearly better on these samples."
                                    : " An advantage over a linear model is not shown.";
}

std::string compare_with_other_learners(const SummaryContext& context) {
  std::vector<std::string> tied, better;
  std::size_t learner_count = 0;
  for (const Skill& skill : get_deciding_skills(context.analysis, context.partition)) {
    const Trial& trial = context.analysis.trials[skill.trial];
    if (trial.is_baseline) continue;
    ++learner_count;
    if (skill.status != SkillStatus::shown)
      (skill.is_clearly_negative ? better : tied)
          .push_back(describe_learner(context.result, trial));
  }
  if (learner_count == 0) return {};
  if (tied.empty() && better.empty()) return " It clearly beats every other model tried.";
  const auto list_learners = [](const std::vector<std::string>& names) {
    return names.size() <= max_learners_named ? document::format_list(names)
                                              : format_count(names.size(), "other model");
  };
  std::string text;
  if (!tied.empty()) text = fmt::format(" It cannot be told apart from {}.", list_learners(tied));
  if (better.empty()) return text;
  return fmt::format("{} On these samples {} did clearly better{}.", text, list_learners(better),
                     context.partition == get_selection_partition(context.analysis)
                         ? ""
                         : ", but the choice was made without them");
}

}  // namespace

std::string describe_comparisons(const SummaryContext& context) {
  const std::string prefix =
      fmt::format("The chosen model is {}. ", describe_learner(context.result, context.best_trial));
  const Skill* skill = find_naive_skill(context.analysis, context.partition);
  if (skill == nullptr)
    return prefix + "Without held-out samples, it cannot be compared with a simple guess.";
  return prefix + compare_with_naive_baseline(context, *skill) +
         compare_with_persistence(context, *skill) + compare_with_linear_model(context) +
         compare_with_other_learners(context);
}

}  // namespace thalweg::study
