#include "model_selection/learning_task.hpp"

#include <cmath>

#include "base/sequence.hpp"
#include "ml/metrics/class_metrics.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::model_selection {

std::string ClassificationTask::get_rule_name() const {
  if (sensitivity) return "sensitivity";
  return is_balanced ? "balanced" : "likeliest";
}

std::vector<std::string> ClassificationTask::get_other_rule_names() const {
  std::vector<std::string> rules{"balanced", "likeliest"};
  std::erase(rules, get_rule_name());
  return rules;
}

ml::DecisionRule ClassificationTask::make_decision_rule(std::string_view rule_name) const {
  return {map_to_vector(
              priors,
              [&](double prior) { return rule_name == "balanced" && prior > 0 ? 1 / prior : 1; }),
          positive_class};
}

// A non-detect with no stated limit is bounded above by the smallest measured value.
std::vector<ml::CensoredTarget> LearningTask::get_censored_targets(
    std::span<const RowIndex> rows) const {
  std::vector<ml::CensoredTarget> censored_targets;
  for (RowIndex i = 0; uses_censored_likelihood && i < rows.size(); ++i) {
    const Measurement measurement = target_column->get_measurement(rows[i]);
    if (measurement.is_censored())
      censored_targets.push_back({i, measurement.low,
                                  std::isnan(measurement.high)
                                      ? 2 * target_encoder.default_substitute
                                      : measurement.high});
  }
  return censored_targets;
}

std::vector<double> LearningTask::clamp_to_censoring_bounds(
    std::span<const RowIndex> rows, std::span<const double> predicted) const {
  std::vector<double> values = get_targets(rows);
  for (const auto& [i, low, high] : get_censored_targets(rows))
    values[i] = std::clamp(predicted[i], low, high);
  return values;
}

ml::Postprocessor LearningTask::make_postprocessor(bool is_log, bool input_is_probability) const {
  return {
      {is_log},
      interval,
      {.offsets = std::vector<double>(classes.names.size()),
       .input_is_probability = input_is_probability && task_type() == ml::TaskType::classification},
      classes.make_decision_rule(classes.is_balanced ? "balanced" : "likeliest"),
      map_to_vector(classes.get_other_rule_names(), [&](const std::string& rule_name) {
        return classes.make_decision_rule(rule_name);
      })};
}

std::vector<ml::Score> LearningTask::compute_scores(std::string_view partition,
                                                    std::span<const RowIndex> rows,
                                                    const ml::PredictionBatch& predictions) const {
  const std::vector<double> targets = get_targets(rows);
  if (task_type() == ml::TaskType::regression)
    return ml::compute_regression_scores(partition, targets,
                                         clamp_to_censoring_bounds(rows, predictions.predicted),
                                         predictions, interval.level);
  std::vector<ml::Score> scores =
      ml::compute_probability_scores(partition, targets, predictions.probabilities, classes.names);
  scores.append_range(ml::compute_decision_scores(partition, targets, predictions.predicted,
                                                  classes.names, classes.positive_class));
  const std::vector<std::string> rules = classes.get_other_rule_names();
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (ml::Score& score :
         ml::compute_decision_scores(partition, targets, predictions.labels_by_rule[i],
                                     classes.names, classes.positive_class)) {
      score.decision = rules[i];
      scores.push_back(std::move(score));
    }
  }
  return scores;
}

std::vector<double> LearningTask::compute_losses(std::span<const RowIndex> rows,
                                                 const ml::PredictionBatch& predictions) const {
  const std::vector<double> targets = clamp_to_censoring_bounds(rows, predictions.predicted);
  if (task_type() == ml::TaskType::classification)
    return ml::compute_log_losses(targets, predictions.probabilities);
  return map_to_vector(make_indices(targets.size()), [&](RowIndex row) {
    return std::pow(predictions.predicted[row] - targets[row], 2);
  });
}

double LearningTask::compute_error(std::span<const RowIndex> rows,
                                   const ml::PredictionBatch& predictions) const {
  return task_type() == ml::TaskType::classification
             ? stats::Moments::compute(compute_losses(rows, predictions)).mean
             : ml::compute_rmse(clamp_to_censoring_bounds(rows, predictions.predicted),
                                predictions.predicted);
}

}  // namespace thalweg::model_selection
