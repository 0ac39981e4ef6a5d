// Cross-validates and fits model candidates. Candidates are compared by out-of-fold error, or
// without folds by their error on the first holdout partition. Ties go to the earlier candidate.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model_selection/fold.hpp"
#include "model_selection/tuning/tuning.hpp"

namespace thalweg::model_selection {

// A range of the outer fold's holdout rows: the test set or an external test set.
struct HoldoutPartition {
  std::string name;
  std::size_t begin, end;

  ml::PredictionBatch slice(const ml::PredictionBatch& holdout) const;
};

// The outer split, with the inner and nested folds on which candidates are fitted and scored.
struct NestedCvSplits {
  // If `for_tuning`, each inner fold gets nested folds, so that its holdout rows do not influence
  // its hyperparameters.
  NestedCvSplits(const LearningTask& task, RowSplit rows,
                 std::vector<HoldoutPartition> holdout_partitions, std::span<const RowSplit> splits,
                 bool for_tuning);

  Fold outer_fold;
  std::vector<HoldoutPartition> partitions;
  std::vector<Fold> inner_folds;
  std::vector<std::vector<Fold>> nested_folds;
  std::vector<RowIndex> cv_rows;
};

struct ModelCandidate {
  const HyperparameterSearch* search;
  FeatureSet features;
  std::vector<FeatureSet> features_by_fold;  // Feature selection is repeated in each inner fold.
  Random random;
};

struct CandidateResult {
  ml::PredictionBatch train, cv, holdout;
  std::vector<ml::Score> scores;
  double error = missing_value;          // The model selection metric.
  std::optional<pipeline::Model> model;  // Kept only for each learner's best candidate.
  std::vector<TuningResult> tuning_results;
  std::vector<RowIndex> dated_rows;  // The holdout rows predicted by a dated model, ascending.
  double training_seconds = 0, test_seconds = 0;

  ml::Parameters get_tuned_parameters() const {
    return tuning_results.empty() ? ml::Parameters() : tuning_results.front().parameters;
  }
  // Sets `scores` and `error` from the predictions.
  void compute_scores(const NestedCvSplits& cv_splits);
};

// Fits every candidate on each inner fold and on all training rows, and returns one result per
// candidate. Each fit advances the progress by one step.
std::vector<CandidateResult> evaluate_candidates(const NestedCvSplits& cv_splits,
                                                 std::span<const ModelCandidate> candidates);

// Adds an imputer to `result.model`, as the saved model has, and scores the holdout rows again.
void rescore_with_imputation(const NestedCvSplits& cv_splits, const ModelCandidate& candidate,
                             CandidateResult& result);

// Returns the scores of `candidate` on the first holdout partition, with a postprocessor fitted on
// the last `fold_count` folds.
std::vector<ml::Score> score_on_first_partition(const NestedCvSplits& cv_splits,
                                                const ModelCandidate& candidate,
                                                std::size_t fold_count);

}  // namespace thalweg::model_selection
