#include "analyses/study/report/learner_texts.hpp"

#include <algorithm>
#include <cctype>

#include "analyses/study/report/display_names.hpp"

namespace thalweg::study {

const Trial* find_preferred_trial(const Analysis& analysis) {
  const auto preferred =
      std::ranges::find(analysis.trials, ml::LearnerRole::preferred,
                        [](const Trial& trial) { return get_traits(trial).role; });
  return preferred == analysis.trials.end() ? nullptr : &*preferred;
}

std::string get_learner_phrase(const Result& result, const Trial& trial) {
  const std::string_view phrase = get_traits(trial).noun_phrase;
  return phrase.empty() ? get_learner_title(result, trial) : std::string(phrase);
}

std::string get_capitalized_learner_phrase(const Result& result, const Trial& trial) {
  std::string phrase = get_learner_phrase(result, trial);
  phrase.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(phrase.front())));
  return phrase;
}

}  // namespace thalweg::study
