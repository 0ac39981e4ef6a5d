#include "analyses/study/evaluation/skill.hpp"

#include <algorithm>
#include <set>

#include "analyses/study/result_queries.hpp"

namespace thalweg::study {
namespace {

// A smaller skill can be statistically significant in a paired test, but has no practical
// importance.
constexpr double min_notable_skill = 0.01;

void classify_skill(Skill& skill) {
  if (skill.value >= min_notable_skill && skill.lower > 0) {
    skill.status = SkillStatus::shown;
  } else {
    skill.status =
        skill.value <= 0 && skill.upper <= 0 ? SkillStatus::none : SkillStatus::not_shown;
  }
  skill.is_clearly_negative = skill.value <= -min_notable_skill && skill.upper < 0;
}

}  // namespace

void classify_skills(Comparison& comparison) {
  std::ranges::for_each(comparison.skills, classify_skill);
  std::ranges::for_each(comparison.station_skills, classify_skill);
}

const Comparison* find_comparison(const Analysis& analysis, std::string_view partition) {
  const auto comparison =
      std::ranges::find(analysis.comparisons, partition, &Comparison::partition);
  return comparison == analysis.comparisons.end() ? nullptr : &*comparison;
}

bool is_network(const Analysis& analysis, std::string_view partition) {
  const Comparison* comparison = find_comparison(analysis, partition);
  return comparison != nullptr && !comparison->station_skills.empty();
}

std::span<const Skill> get_deciding_skills(const Analysis& analysis, std::string_view partition) {
  const Comparison* comparison = find_comparison(analysis, partition);
  if (comparison == nullptr) return {};
  return is_network(analysis, partition) ? comparison->station_skills : comparison->skills;
}

const Skill* find_naive_skill(const Analysis& analysis, std::string_view partition) {
  const auto get_rank = [](const Skill* skill) { return std::pair(skill->status, skill->value); };
  const Skill* weakest = nullptr;
  for (const Skill& skill : get_deciding_skills(analysis, partition)) {
    if (analysis.trials[skill.trial].input_set != 0) continue;
    if (weakest == nullptr || get_rank(&skill) < get_rank(weakest)) weakest = &skill;
  }
  return weakest;
}

const Skill* find_skill_over(const Analysis& analysis, std::string_view partition,
                             std::string_view model) {
  for (const Skill& skill : get_deciding_skills(analysis, partition)) {
    if (analysis.trials[skill.trial].model == model) return &skill;
  }
  return nullptr;
}

const Skill* find_baseline_skill(const Analysis& analysis, std::string_view partition) {
  const Comparison* comparison = find_comparison(analysis, partition);
  if (comparison == nullptr) return nullptr;
  const auto skill =
      std::ranges::find(comparison->skills, comparison->best_baseline, &Skill::trial);
  return skill == comparison->skills.end() ? nullptr : &*skill;
}

bool uses_station_means(const Analysis& analysis, std::string_view partition) {
  const Trial& best_trial = get_best_trial(analysis);
  std::set<std::string_view> training_stations;
  for (const std::uint32_t sample : get_predictions(best_trial, "train").sample_indices)
    training_stations.insert(analysis.samples[sample].station);
  return training_stations.size() > 1 &&
         std::ranges::any_of(get_predictions(best_trial, partition).sample_indices,
                             [&](std::uint32_t sample) {
                               return training_stations.contains(analysis.samples[sample].station);
                             });
}

}  // namespace thalweg::study
