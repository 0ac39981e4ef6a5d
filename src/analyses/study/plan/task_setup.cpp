#include "analyses/study/plan/task_setup.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/study/plan/feature_columns.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "features/derived/derive.hpp"
#include "stats/statistics.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::study {
namespace {

bool may_be_negative(const table::Column& target) {
  if (!target.sources.empty()) return !std::ranges::contains(features::index_names, target.name);
  const water::Determinand* determinand = water::identify_parameter(target).determinand;
  return determinand != nullptr && determinand->min_value < 0;
}

void configure_regression(const AnalysisSpec& spec, std::span<const RowIndex> training_rows,
                          model_selection::LearningTask& task) {
  const table::Column& target = spec.target();
  constexpr double min_censored_fraction = 0.1;
  task.target_skewness = stats::compute_log_reducible_skewness(task.get_targets(training_rows));
  task.is_in_time_order = task.splitter.is_sequential();
  const double censored_count = std::ranges::count_if(
      training_rows, [&](RowIndex row) { return target.get_measurement(row).is_censored(); });
  const std::string& non_detect_mode = spec.config.options.non_detects;
  task.uses_censored_likelihood =
      non_detect_mode == "auto" ? censored_count >= min_censored_fraction * training_rows.size()
                                : non_detect_mode == "interval";
  const auto limits =
      map_to_vector(task.get_censored_targets(training_rows), &ml::CensoredTarget::high);
  task.interval.detection_limit = stats::compute_sample_quantile(
      filter_to_vector(limits, [](double bound) { return std::isfinite(bound); }), 0.5);
  if (task.preprocessing.transform == "log" && task.target_encoder.min_value < 0) {
    throw InsufficientDataError("{} goes down to {}, which has no log. Leave out --transform log.",
                                target.name, task.target_encoder.min_value);
  }
  if (task.target_encoder.min_value >= 0 && !may_be_negative(target)) task.interval.min_value = 0;
  if (std::ranges::contains(features::index_names, normalize_name(target.name)))
    task.interval.max_value = 100;
  const std::optional<water::Range>& limit = spec.target_spec.limit;
  if (!limit) return;
  if (std::isfinite(limit->lower)) task.interval.lower_limit = limit->lower;
  if (std::isfinite(limit->upper)) task.interval.upper_limit = limit->upper;
}

void configure_classification(const AnalysisSpec& spec, std::span<const RowIndex> training_rows,
                              model_selection::LearningTask& task, std::vector<Diagnostic>& notes) {
  const TargetSpec& target_spec = spec.target_spec;
  const std::vector<double> observed = task.get_targets(training_rows);
  model_selection::ClassificationTask& classes = task.classes = {
      .names = target_spec.class_names,
      .priors = ml::TrainingSet{.target = observed, .class_count = target_spec.class_names.size()}
                    .compute_class_priors(),
      .is_balanced = spec.config.options.decision_rule == "balanced",
      .sensitivity = spec.config.options.sensitivity};
  if (const auto single_class = std::ranges::find(classes.priors, 1);
      single_class != classes.priors.end()) {
    throw InsufficientDataError(
        "Every training row of {} is in the class {}, so there is nothing to learn. Choose other "
        "classes or rows.",
        spec.target().name, target_spec.class_names[single_class - classes.priors.begin()]);
  }
  // A class that occurs only in test rows must not become the positive class.
  const auto rarest = std::ranges::min_element(classes.priors, {},
                                               [](double prior) { return prior > 0 ? prior : 1; });
  classes.positive_class = target_spec.positive_class.value_or(rarest - classes.priors.begin());
  const std::size_t last_class = target_spec.class_names.size() - 1;
  if (target_spec.is_ordered && last_class >= 2 &&
      (classes.positive_class == 0 || classes.positive_class == last_class))
    classes.adjacent_class = classes.positive_class == 0 ? 1 : last_class - 1;
  if (!target_spec.positive_class) {
    notes.push_back(make_diagnostic({"concern_class_inferred",
                                     "The classes have no known order, so the rarest, {class}, is "
                                     "the class of concern. --concern names another."},
                                    {{"class", target_spec.class_names[classes.positive_class]}}));
  }
  if (classes.sensitivity && classes.priors[classes.positive_class] == 0) {
    throw InsufficientDataError(
        "No training row of {} is {}, so no threshold can catch any. Leave out --sensitivity.",
        spec.target().name, target_spec.class_names[classes.positive_class]);
  }
}

}  // namespace

features::FeatureEncoder fit_target_encoder(const AnalysisSpec& spec,
                                            std::span<const RowIndex> training_rows) {
  const table::Column& target = spec.target();
  if (spec.target_spec.task_type() == ml::TaskType::classification)
    return {target.header, target.name, target.unit};
  features::FeatureEncoder encoder = features::FeatureEncoder::fit(target, training_rows);
  if (stats::drop_missing(gather(target.values, training_rows)).empty()) {
    throw InsufficientDataError(
        "No training value of {} is a detected one, so there is nothing to learn. Choose other "
        "rows, or another target.",
        target.name);
  }
  if (encoder.min_value == encoder.max_value) {
    throw InsufficientDataError(
        "Every training value of {} is {}, so there is nothing to learn. Choose other rows, or "
        "another target.",
        target.name, encoder.min_value);
  }
  if (encoder.max_value - encoder.min_value < 1 / features::max_feature_magnitude) {
    throw InsufficientDataError(
        "The training values of {} differ by less than a model can take, {}. Use a smaller unit.",
        target.name, 1 / features::max_feature_magnitude);
  }
  return encoder;
}

model_selection::LearningTask make_learning_task(const AnalysisSpec& spec,
                                                 model_selection::Splitter splitter,
                                                 features::FeatureEncoder target_encoder,
                                                 std::span<const RowIndex> training_rows,
                                                 std::vector<Diagnostic>& notes) {
  model_selection::LearningTask task{.target_column = &spec.target_spec.get_labels(),
                                     .splitter = std::move(splitter),
                                     .preprocessing = spec.config.options.preprocessing,
                                     .target_encoder = std::move(target_encoder)};
  task.target_encoder.name = dataset::get_display_name(spec.config.table(), spec.target());
  task.interval.level = spec.config.options.interval_level;
  if (spec.target_spec.task_type() == ml::TaskType::classification) {
    configure_classification(spec, training_rows, task, notes);
  } else {
    configure_regression(spec, training_rows, task);
  }
  return task;
}

}  // namespace thalweg::study
