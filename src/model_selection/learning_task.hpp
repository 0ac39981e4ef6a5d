#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/learners/learner.hpp"
#include "model_selection/splits/splitter.hpp"
#include "pipeline/model.hpp"

namespace thalweg::model_selection {

// The classes of a target, and the decision rule's settings.
struct ClassificationTask {
  std::vector<std::string> names;  // Empty for regression.
  std::vector<double> priors;      // Class frequencies in the training rows.
  std::size_t positive_class = 0;
  // Next to `positive_class`, with 3 or more ordinal classes.
  std::optional<std::size_t> adjacent_class;
  bool is_balanced = true;
  std::optional<double> sensitivity;

  std::string get_rule_name() const;
  std::vector<std::string> get_other_rule_names() const;
  // `rule_name` is "balanced" or "likeliest".
  ml::DecisionRule make_decision_rule(std::string_view rule_name) const;
};

// The data, preprocessing options and scoring of a supervised task. It holds no fitted model.
struct LearningTask {
  const table::Column* target_column;  // Holds class indices for classification.
  Splitter splitter;
  features::PreprocessingOptions preprocessing;
  features::FeatureEncoder target_encoder;
  double target_skewness = 0;     // The skewness that a log transform would reduce.
  bool is_in_time_order = false;  // If true, predictions are for times after the training rows.
  bool uses_censored_likelihood = false;  // If false, non-detect targets are substituted.
  std::vector<const table::Column*> features;
  // In a regression forecast, the last known target value.
  std::optional<std::size_t> offset_feature;
  Progress* progress = nullptr;
  ml::ConformalInterval interval;  // Holds the confidence level, the bounds and the limit.
  ClassificationTask classes;
  // Keyed by learner name. A larger training set is randomly subsampled to this size.
  std::map<std::string, std::size_t, std::less<>> max_rows_by_learner;

  ml::TaskType task_type() const { return ml::get_task_type(classes.names.size()); }
  std::vector<double> get_targets(std::span<const RowIndex> rows) const {
    return target_encoder.encode(*target_column, rows);
  }
  // Returns the censored targets, indexed by position in `rows`. Empty unless
  // `uses_censored_likelihood`.
  std::vector<ml::CensoredTarget> get_censored_targets(std::span<const RowIndex> rows) const;
  // Returns the targets against which errors are measured. A censored target becomes the point of
  // its interval nearest to `predicted`.
  std::vector<double> clamp_to_censoring_bounds(std::span<const RowIndex> rows,
                                                std::span<const double> predicted) const;
  bool has_log_target() const {
    return preprocessing.transform == "log" && task_type() == ml::TaskType::regression;
  }
  bool uses_log_target(const ml::Learner& learner) const {
    return has_log_target() || target_skewness > learner.get_log_skewness_threshold();
  }
  // Returns an unfitted postprocessor.
  ml::Postprocessor make_postprocessor(bool is_log, bool input_is_probability) const;

  std::vector<ml::Score> compute_scores(std::string_view partition, std::span<const RowIndex> rows,
                                        const ml::PredictionBatch& predictions) const;
  // The model selection metric: RMSE for regression, log loss for classification. It equals the
  // mean row loss raised to `error_power()`.
  std::string_view error_metric() const {
    return task_type() == ml::TaskType::classification ? "log_loss" : "rmse";
  }
  double error_power() const { return task_type() == ml::TaskType::classification ? 1 : 0.5; }
  std::vector<double> compute_losses(std::span<const RowIndex> rows,
                                     const ml::PredictionBatch& predictions) const;
  double compute_error(std::span<const RowIndex> rows,
                       const ml::PredictionBatch& predictions) const;
};

}  // namespace thalweg::model_selection
