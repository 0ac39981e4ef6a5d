#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "model_selection/learning_task.hpp"

namespace thalweg::model_selection {

using FeatureSet = std::vector<std::size_t>;  // Indices into LearningTask::features.

// Training and holdout rows, with preprocessing fitted on the training rows only. All fits on a
// fold share its preprocessed columns.
class Fold {
 public:
  Fold(const LearningTask& task, RowSplit rows);

  const LearningTask& task() const { return *task_; }
  const RowSplit& rows() const { return rows_; }
  const features::FeatureEncoder& encoder(std::size_t feature) const { return encoders_[feature]; }
  const features::ImputerScaler& scaler(std::size_t feature) const { return scalers_[feature]; }
  ml::TrainingSet make_training_set(const FeatureSet& features, bool is_log) const;
  Matrix get_training_features(const FeatureSet& features) const;
  Matrix get_holdout_features(const FeatureSet& features) const;

  // Returns a model with an unfitted postprocessor, and no identifiers or scores.
  pipeline::Model fit(const ml::Learner& learner, const FeatureSet& features, Random random) const;

 private:
  class ImputedTargetCache;

  ml::Predictor fit_with_row_limit(const ml::Learner& learner, const ml::TrainingSet& data,
                                   const FeatureSet& features, Random random) const;
  // `data` holds the table rows listed in `rows`.
  ml::Predictor fit_rows(const ml::Learner& learner, ml::TrainingSet data,
                         std::span<const RowIndex> rows, const FeatureSet& features,
                         Random random) const;

  const LearningTask* task_;
  RowSplit rows_;
  std::vector<RowIndex> holdout_order_;
  std::vector<double> target_, log_target_;
  std::vector<features::FeatureEncoder> encoders_;
  std::vector<features::ImputerScaler> scalers_;
  std::vector<std::unique_ptr<ml::TrainingColumn>> training_columns_;
  std::vector<std::vector<double>> holdout_columns_;
  std::shared_ptr<ImputedTargetCache> imputed_targets_;
};

// Returns a model without feature encoders or scalers. `fit` receives `data`, imputed if the
// learner uses imputation.
pipeline::Model fit_model(const ml::Learner& learner, const LearningTask& task,
                          const ml::TrainingSet& data,
                          const std::function<ml::Predictor(const ml::TrainingSet&)>& fit);

std::vector<Fold> make_folds(const LearningTask& task, std::span<const RowSplit> splits);
// Returns the concatenated holdout rows of `folds`.
std::vector<RowIndex> get_holdout_rows(std::span<const Fold> folds);

}  // namespace thalweg::model_selection
