#include "analyses/study/result_queries.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "base/measurement.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

std::size_t find_partition_index(const Trial& trial, std::string_view partition) {
  return std::ranges::find(trial.predictions, partition, &Predictions::partition) -
         trial.predictions.begin();
}

}  // namespace

const ml::MetricInfo& get_error_metric(const Analysis& analysis) {
  return ml::get_metric_info(has_classes(analysis) ? "log_loss" : "rmse");
}

const ml::MetricInfo& get_fit_metric(const Analysis& analysis) {
  return ml::get_metric_info(has_classes(analysis) ? "auc" : "nse");
}

const Trial& get_best_trial(const Analysis& analysis) {
  return analysis.trials.at(analysis.best_trial);
}

std::size_t count_selectable_trials(const Analysis& analysis) {
  return std::ranges::count(analysis.trials, true, &Trial::is_selectable);
}

std::vector<const Trial*> list_best_trials(const Analysis& analysis) {
  std::vector<const Trial*> best_trials;
  for (const Trial& trial : analysis.trials) {
    if (trial.is_best_per_learner) best_trials.push_back(&trial);
  }
  const std::string_view partition = get_selection_partition(analysis);
  std::ranges::stable_sort(best_trials, {}, [&](const Trial* trial) {
    const double error =
        ml::get_score_value(trial->scores, partition, get_error_metric(analysis).name);
    return std::tuple(trial != &get_best_trial(analysis), std::isnan(error) ? HUGE_VAL : error);
  });
  return best_trials;
}

std::vector<std::string> list_holdout_partitions(const Analysis& analysis) {
  std::vector<std::string> partitions = analysis.external_test_names;
  if (get_primary_partition(analysis) == "test") partitions.insert(partitions.begin(), "test");
  return partitions;
}

std::string_view get_primary_partition(const Analysis& analysis) {
  if (!get_predictions(get_best_trial(analysis), "test").sample_indices.empty()) return "test";
  if (!analysis.external_test_names.empty()) return analysis.external_test_names.front();
  return analysis.fold_count > 0 ? "cv" : "train";
}

double get_primary_score(const Analysis& analysis, const Trial& trial, std::string_view metric) {
  return ml::get_score_value(trial.scores, get_primary_partition(analysis), metric);
}

std::string_view get_selection_partition(const Analysis& analysis) {
  return analysis.fold_count > 0 ? "cv" : get_primary_partition(analysis);
}

std::string_view get_reference_partition(const Analysis& analysis) {
  if (get_primary_partition(analysis) == "test") return "test";
  return analysis.fold_count > 0 ? "cv" : "train";
}

const Predictions& get_predictions(const Trial& trial, std::string_view partition) {
  static const Predictions empty_predictions;
  const std::vector<Predictions>& available =
      trial.preview_predictions.empty() ? trial.predictions : trial.preview_predictions;
  const auto match = std::ranges::find(available, partition, &Predictions::partition);
  return match == available.end() ? empty_predictions : *match;
}

std::vector<Sample> get_partition_samples(const Analysis& analysis, std::string_view partition) {
  return gather(analysis.samples,
                get_predictions(get_best_trial(analysis), partition).sample_indices);
}

std::vector<double> get_observed_values(const Analysis& analysis, const Predictions& predictions) {
  return map_to_vector(predictions.sample_indices,
                       [&](std::size_t i) { return analysis.samples[i].observed; });
}

const PartitionEvaluation& get_evaluation(const Trial& trial, std::string_view partition) {
  return trial.evaluation.partitions.at(find_partition_index(trial, partition));
}

const PartitionAssessment& get_assessment(const Analysis& analysis, std::string_view partition) {
  return analysis.assessment.partitions.at(
      find_partition_index(get_best_trial(analysis), partition));
}

const std::string& get_rule_name(const ClassificationInfo& classes, std::size_t rule) {
  return rule == 0 ? classes.rule : classes.other_rules.at(rule - 1);
}

std::string get_decision_key(const ClassificationInfo& classes, std::size_t rule) {
  return rule == 0 ? "" : get_rule_name(classes, rule);
}

ml::DetectionCounts get_detections(const Analysis& analysis, const Trial& trial,
                                   std::string_view partition, std::size_t rule) {
  return ml::count_detections(get_evaluation(trial, partition).confusion_matrices.at(rule),
                              analysis.classes.positive_class);
}

std::pair<double, double> get_time_range(std::span<const Sample> samples) {
  double first = missing_value, last = missing_value;
  for (const Sample& sample : samples) {
    first = std::fmin(first, sample.time);
    last = std::fmax(last, sample.time);
  }
  return {first, last};
}

const Variable& get_variable(const Analysis& analysis, std::size_t variable_index) {
  return variable_index == 0 ? analysis.target : analysis.inputs.at(variable_index - 1);
}

const Variable& get_trial_input(const Analysis& analysis, const Trial& trial,
                                std::size_t position) {
  return analysis.inputs.at(trial.inputs.at(position));
}

std::span<const ShapValues> get_shap_outputs(const Trial& trial) {
  return trial.class_shap.empty() ? std::span(&trial.shap, 1) : std::span(trial.class_shap);
}

const Analysis& find_first_split(const Result& result, const Analysis& analysis) {
  const auto first = std::ranges::find_if(result.analyses, [&](const Analysis& other) {
    return other.target.name == analysis.target.name && other.group == analysis.group &&
           other.samples.size() == analysis.samples.size();
  });
  return first == result.analyses.end() ? analysis : *first;
}

std::vector<ShapImportance> compute_shap_importances(const Trial& trial) {
  const std::span<const ShapValues> outputs = get_shap_outputs(trial);
  if (outputs.front().sample_indices.empty()) return {};
  auto importances =
      map_to_vector(make_indices(outputs.front().contributions.size()), [&](std::size_t position) {
        ShapImportance importance{position, 0};
        for (const ShapValues& shap : outputs)
          importance.mean_absolute_shap += compute_mean_absolute(shap.contributions[position]);
        return importance;
      });
  std::ranges::stable_sort(importances, std::greater{}, &ShapImportance::mean_absolute_shap);
  return importances;
}

double compute_mean_absolute(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::abs(value);
  return sum / values.size();
}

}  // namespace thalweg::study
