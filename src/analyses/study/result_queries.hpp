// Queries on a Result, shared by the evaluation and the report.
// Primary partition: the most independent partition of an analysis: "test", else the first
// validation, else "cv", else "train".
// Selection partition: the partition whose error selected the best trial.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyses/study/result.hpp"
#include "ml/metrics/metric_registry.hpp"

namespace thalweg::study {

inline bool has_classes(const Analysis& analysis) { return !analysis.classes.names.empty(); }
// Returns the metric used for model selection and skill: RMSE, or log loss.
const ml::MetricInfo& get_error_metric(const Analysis& analysis);
// Returns the dimensionless metric that is 1 for a perfect model: NSE, or AUC.
const ml::MetricInfo& get_fit_metric(const Analysis& analysis);

const Trial& get_best_trial(const Analysis& analysis);
inline bool is_best_trial(const Analysis& analysis, const Trial& trial) {
  return &trial == &get_best_trial(analysis);
}
// Returns the number of trials that were eligible for selection.
std::size_t count_selectable_trials(const Analysis& analysis);
// Returns each learner's best trial: the overall best first, then by error on the selection
// partition.
std::vector<const Trial*> list_best_trials(const Analysis& analysis);

inline std::size_t get_class_index(const Sample& sample) {
  return static_cast<std::size_t>(sample.observed);
}

// Returns "test", if there is a test partition, and the name of each validation.
std::vector<std::string> list_holdout_partitions(const Analysis& analysis);
std::string_view get_primary_partition(const Analysis& analysis);
std::string_view get_selection_partition(const Analysis& analysis);
// Returns the partition that validations are compared with: "test", else "cv", else "train".
std::string_view get_reference_partition(const Analysis& analysis);
double get_primary_score(const Analysis& analysis, const Trial& trial, std::string_view metric);

// Returns empty Predictions if `trial` has none for `partition`.
const Predictions& get_predictions(const Trial& trial, std::string_view partition);
std::vector<Sample> get_partition_samples(const Analysis& analysis, std::string_view partition);
std::vector<double> get_observed_values(const Analysis& analysis, const Predictions& predictions);

// Each throws std::out_of_range if the trial has no predictions for `partition`.
const PartitionEvaluation& get_evaluation(const Trial& trial, std::string_view partition);
const PartitionAssessment& get_assessment(const Analysis& analysis, std::string_view partition);

// A decision rule maps a sample's probabilities to one class. Rule 0 is the study's own rule.
inline std::size_t count_rules(const ClassificationInfo& classes) {
  return 1 + classes.other_rules.size();
}
const std::string& get_rule_name(const ClassificationInfo& classes, std::size_t rule);
// Returns the value of Score::decision for `rule`.
std::string get_decision_key(const ClassificationInfo& classes, std::size_t rule);
// Returns the counts of the positive class, from the trial's confusion matrix for `rule`.
ml::DetectionCounts get_detections(const Analysis& analysis, const Trial& trial,
                                   std::string_view partition, std::size_t rule = 0);

// Returns the earliest and latest time of `samples`, or NaNs if none has a time.
std::pair<double, double> get_time_range(std::span<const Sample> samples);

// `variable_index` is 0 for the target and 1 + i for input i, as in readings and breakdowns.
const Variable& get_variable(const Analysis& analysis, std::size_t variable_index);
// Returns the variable of the input at `position` in the trial's input list.
const Variable& get_trial_input(const Analysis& analysis, const Trial& trial, std::size_t position);

// Returns one entry per class, or one for regression. It has no samples if `trial` was not
// explained.
std::span<const ShapValues> get_shap_outputs(const Trial& trial);
// Returns the first analysis with the same target and group. Only that analysis stores the
// readings.
const Analysis& find_first_split(const Result& result, const Analysis& analysis);

struct ShapImportance {
  std::size_t position;  // Index into the trial's input list.
  double mean_absolute_shap;
};

// Returns the mean absolute SHAP value of each input, summed over classes, in descending order.
std::vector<ShapImportance> compute_shap_importances(const Trial& trial);
double compute_mean_absolute(const std::vector<double>& values);

}  // namespace thalweg::study
