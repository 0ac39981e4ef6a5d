// The report's phrases for a learner, from its traits.
#pragma once

#include <string>

#include "analyses/study/result.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::study {

inline const ml::LearnerTraits& get_traits(const Trial& trial) {
  return ml::get_learner_traits(trial.model);
}

// Returns the first trial of the preferred learner, or null if `analysis` has none.
const Trial* find_preferred_trial(const Analysis& analysis);

// Returns a phrase such as "a linear model" or "XGBoost".
std::string get_learner_phrase(const Result& result, const Trial& trial);
// Returns the same phrase for the start of a sentence.
std::string get_capitalized_learner_phrase(const Result& result, const Trial& trial);

}  // namespace thalweg::study
