#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyses/study/options.hpp"
#include "analyses/study/result.hpp"
#include "base/diagnostic.hpp"
#include "model_selection/tuning/search.hpp"

namespace thalweg::study {

// One item of --set, such as "xgboost.max_depth=3".
struct HyperparameterSetting {
  std::string learner, name, value;

  static HyperparameterSetting parse(std::string_view text);
};

struct LearnerConfig {
  model_selection::HyperparameterSearch search;
  bool is_selectable;  // False for the baseline learner if --models does not name it.

  ml::LearnerTraits get_traits() const { return search.learner().get_traits(); }
  std::string name() const { return std::string(get_traits().name); }
};

// Returns the study's learners with their hyperparameters. Appends to `notes` a diagnostic for each
// learner that has settings but is not in `options.models`.
std::vector<LearnerConfig> make_learner_configs(const StudyOptions& options,
                                                std::size_t class_count,
                                                std::vector<Diagnostic>& notes);

// Returns summaries of `learner_configs`, followed by those of the mean and persistence baselines.
std::vector<LearnerSummary> summarize_learners(std::span<const LearnerConfig> learner_configs,
                                               bool has_time);

}  // namespace thalweg::study
