#include "analyses/study/report/methods/methods.hpp"

#include <algorithm>
#include <array>

#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::study {
namespace {

// Hyperparameters that are listed even at their defaults, and those that classification ignores.
constexpr std::array<std::string_view, 12> main_hyperparameters{
    "n_estimators", "iterations", "max_iter", "learning_rate", "depth",  "max_depth", "num_leaves",
    "alpha",        "kernel",     "C",        "gamma",         "epsilon"};
constexpr std::array<std::string_view, 2> regression_only_hyperparameters{"loss", "Dist"};

// Replaces the libraries' sentinel values ("0", "-1", "none"), which could be misread as
// quantities.
std::string format_hyperparameter_value(const LearnerSummary& learner,
                                        const ml::Parameter& parameter, const std::string& value) {
  for (const ml::ValueLabel& sentinel : ml::get_learner_traits(learner.name).value_labels) {
    if (sentinel.option == parameter.name && sentinel.value == value)
      return std::string(sentinel.label);
  }
  if (parameter.name == "max_depth" && (value == "0" || value == "-1")) return "unlimited";
  if (value != "none") return value;
  return parameter.name.starts_with("max_") ? "unlimited" : "automatic";
}

std::string format_hyperparameters(const LearnerSummary& learner, bool has_regression) {
  std::vector<std::string> settings;
  for (const ml::Parameter& parameter : learner.parameters) {
    if (!std::ranges::contains(main_hyperparameters, parameter.name) &&
        !std::ranges::contains(learner.changed_parameters, parameter.name))
      continue;
    if (!has_regression && std::ranges::contains(regression_only_hyperparameters, parameter.name))
      continue;
    const auto values = map_to_vector(split(parameter.value, ','), [&](const std::string& value) {
      return format_hyperparameter_value(learner, parameter, value);
    });
    settings.push_back(parameter.name + " = " + join(values, " or "));
  }
  return join(settings, "; ");
}

}  // namespace

document::TableBlock make_learner_table(const Result& result) {
  const bool has_regression = !std::ranges::all_of(result.analyses, has_classes);
  document::TableBlock table{
      .caption = "The learners and their settings.",
      .columns = {"Learner", "Method", "Settings"},
      .text_column_count = 3,
      .note =
          "Tuning chose among values joined by “or”. Every other setting is at its default; "
          "study.toml lists them all."};
  for (const LearnerSummary& learner : result.learners) {
    table.rows.push_back(
        {{learner.title, learner.description, format_hyperparameters(learner, has_regression)},
         document::TableBlock::Emphasis::first_of_group});
  }
  return table;
}

}  // namespace thalweg::study
