#include "analyses/study/plan/learner_config.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::study {
namespace {

std::vector<std::string> get_requested_learners(const StudyOptions& options) {
  if (options.models.empty()) return ml::list_learner_names();
  std::vector<std::string> names;
  for (const std::string& name :
       map_to_vector(split(join(options.models, ","), ','), normalize_name)) {
    if (name != "mean" && name != "persistence" && !std::ranges::contains(names, name))
      names.push_back(name);
  }
  return names;
}

std::vector<std::string> get_changed_parameter_names(
    const model_selection::HyperparameterSearch& search) {
  const std::unique_ptr<ml::Learner> default_learner =
      ml::make_learner(search.learner().get_traits().name);
  ml::Parameters changed = search.describe_parameters();
  for (const Option& option : default_learner->get_options())
    std::erase(changed, ml::Parameter{std::string(option.name), option.format_value()});
  return map_to_vector(changed, &ml::Parameter::name);
}

}  // namespace

HyperparameterSetting HyperparameterSetting::parse(std::string_view text) {
  const std::size_t dot = text.find('.'), equals = text.find('=');
  if (equals == std::string_view::npos || dot > equals || trim(text.substr(equals + 1)).empty()) {
    throw_input_error("--set: \"{}\" is not MODEL.NAME=VALUE, such as xgboost.max_depth=3.", text);
  }
  return {std::string(trim(text.substr(0, dot))),
          std::string(trim(text.substr(dot + 1, equals - dot - 1))),
          std::string(trim(text.substr(equals + 1)))};
}

std::vector<LearnerConfig> make_learner_configs(const StudyOptions& options,
                                                std::size_t class_count,
                                                std::vector<Diagnostic>& notes) {
  std::map<std::string, std::vector<ml::SearchDimension>> dimensions_by_learner;
  for (const auto& [learner, name, values] :
       map_to_vector(options.hyperparameters, HyperparameterSetting::parse))
    dimensions_by_learner[normalize_name(learner)].push_back({name, split(values, ',')});
  const auto make_search = [&](const std::string& name) {
    model_selection::HyperparameterSearch search(
        name, dimensions_by_learner[name], options.tune ? options.tuning_budget : 0, class_count,
        Random(options.seed).derive_stream(name));
    if (search.is_tuned() && options.fold_count == 0) {
      throw_input_error(
          "Tuning {} needs folds, or the test rows would choose its settings. Leave out --cv 0.",
          name);
    }
    return search;
  };
  std::vector<std::string> names = get_requested_learners(options);
  std::vector<LearnerConfig> learner_configs = map_to_vector(
      names, [&](const std::string& name) { return LearnerConfig{make_search(name), true}; });
  const std::string baseline(ml::get_baseline_learner_traits().name);
  if (learner_configs.empty())
    notes.push_back(make_diagnostic({"baseline_selected",
                                     "The mean and persistence cannot be saved as a model, so the "
                                     "{learner} one stands as the winner."},
                                    {{"learner", baseline}}));
  if (!std::ranges::contains(names, baseline))
    learner_configs.push_back({make_search(names.emplace_back(baseline)), learner_configs.empty()});
  for (const auto& [name, dimensions] : dimensions_by_learner) {
    if (std::ranges::contains(names, name)) continue;
    const model_selection::HyperparameterSearch validated_search(name, dimensions, 0, class_count,
                                                                 Random(0));
    notes.push_back(
        make_diagnostic({"unused_learner_settings",
                         "Settings were given for {learner}, which is not among the models."},
                        {{"learner", validated_search.learner().get_traits().name}}));
  }
  return learner_configs;
}

std::vector<LearnerSummary> summarize_learners(std::span<const LearnerConfig> learner_configs,
                                               bool has_time) {
  std::vector<LearnerSummary> summaries =
      map_to_vector(learner_configs, [](const LearnerConfig& learner_config) {
        const ml::LearnerTraits traits = learner_config.get_traits();
        return LearnerSummary{std::string(traits.name), std::string(traits.title),
                              std::string(traits.description),
                              learner_config.search.describe_parameters(),
                              get_changed_parameter_names(learner_config.search)};
      });
  summaries.push_back({"mean", "Mean",
                       "The mean of the training rows: the station's own, where it has any. For "
                       "classes, their shares."});
  if (has_time) {
    summaries.push_back(
        {"persistence", "Persistence",
         "The station's last earlier result, or its mean where it has none. It needs each "
         "result before the next sample is taken. With a horizon or a delay, it is the last result "
         "that was known in time."});
  }
  return summaries;
}

}  // namespace thalweg::study
