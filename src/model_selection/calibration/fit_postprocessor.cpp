#include "model_selection/calibration/fit_postprocessor.hpp"

#include "model_selection/calibration/calibration.hpp"
#include "model_selection/calibration/interval.hpp"
#include "model_selection/calibration/smearing.hpp"

namespace thalweg::model_selection {

ml::Postprocessor fit_output_transform(ml::Postprocessor postprocessor, const LearningTask& task,
                                       std::span<const RowIndex> rows,
                                       std::span<const double> raw) {
  const std::vector<double> observed = task.clamp_to_censoring_bounds(
      rows,
      ml::TargetScale{postprocessor.scale.is_log}.inverse_transform({raw.begin(), raw.end()}));
  postprocessor.scale =
      fit_target_scale(postprocessor.scale.is_log, observed, raw, task.is_in_time_order);
  if (postprocessor.task_type() == ml::TaskType::classification)
    postprocessor.calibration = fit_calibration(postprocessor.calibration, observed, raw);
  return postprocessor;
}

ml::Postprocessor fit_postprocessor(ml::Postprocessor postprocessor, const LearningTask& task,
                                    std::span<const RowIndex> rows, const std::vector<double>& raw,
                                    std::span<const double> ensemble_stddevs) {
  if (raw.empty()) return postprocessor;
  postprocessor = fit_output_transform(std::move(postprocessor), task, rows, raw);
  const ml::PredictionBatch predictions = postprocessor.apply(raw);
  const std::vector<double> observed = task.clamp_to_censoring_bounds(rows, predictions.predicted);
  const ClassificationTask& classes = task.classes;
  if (task.task_type() == ml::TaskType::regression)
    postprocessor.interval = calibrate_interval(
        postprocessor.interval,
        {observed, predictions.predicted, ensemble_stddevs, task.is_in_time_order});
  if (classes.sensitivity)
    postprocessor.decision_rule.threshold = find_sensitivity_threshold(
        *classes.sensitivity, classes.positive_class, observed, predictions.probabilities);
  if (classes.adjacent_class) {
    ml::DecisionRule& balanced = classes.get_rule_name() == "balanced"
                                     ? postprocessor.decision_rule
                                     : postprocessor.comparison_rules.front();
    balanced = fit_cost_ratio(balanced, *classes.adjacent_class, predictions.probabilities);
  }
  return postprocessor;
}

}  // namespace thalweg::model_selection
