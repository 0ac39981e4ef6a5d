#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::ml {

// Each returns one entry per registered learner, in report order.
std::span<const LearnerTraits> list_learner_traits();
std::vector<std::string> list_learner_names();

// Returns default traits, with empty texts, if no learner is named `name`. That is the case for a
// naive baseline such as "mean".
const LearnerTraits& get_learner_traits(std::string_view name);
// Returns the traits of the learner whose role is `LearnerRole::baseline`.
const LearnerTraits& get_baseline_learner_traits();

// Throws InputError if `name` is unknown, or if `parameters` are invalid.
std::unique_ptr<Learner> make_learner(std::string_view name, const Parameters& parameters = {});

}  // namespace thalweg::ml
