// Queries on the best trial's skill over other models.
// Naive baseline: a model that uses no inputs, "mean" or "persistence".
#pragma once

#include <span>
#include <string_view>

#include "analyses/study/result.hpp"

namespace thalweg::study {

// Sets the `status` and `is_clearly_negative` of every skill in `comparison`.
void classify_skills(Comparison& comparison);

// Returns null if `partition` has no comparison.
const Comparison* find_comparison(const Analysis& analysis, std::string_view partition);
// Returns true if `partition` is a station network, which is evaluated per station.
bool is_network(const Analysis& analysis, std::string_view partition);
// Returns the skills that determine the assessment: for a network, those that weight stations
// equally.
std::span<const Skill> get_deciding_skills(const Analysis& analysis, std::string_view partition);
// Returns the deciding skill over the strongest naive baseline, or null.
const Skill* find_naive_skill(const Analysis& analysis, std::string_view partition);
// Returns the deciding skill over the learner named `model`, or null.
const Skill* find_skill_over(const Analysis& analysis, std::string_view partition,
                             std::string_view model);

// Returns the skill over the best baseline with all samples pooled, or null if `partition` has no
// comparison.
const Skill* find_baseline_skill(const Analysis& analysis, std::string_view partition);

// Returns true if the training data has several stations and one of them occurs in `partition`, so
// that the "mean" baseline predicts per-station means.
bool uses_station_means(const Analysis& analysis, std::string_view partition);

}  // namespace thalweg::study
