#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyses/study/plan/analysis_spec.hpp"
#include "analyses/study/plan/compute_budget.hpp"
#include "analyses/study/plan/feature_columns.hpp"
#include "analyses/study/plan/gross_error_removal.hpp"
#include "base/diagnostic.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

// The inputs to fitting for one analysis: its rows, split, features and learners. Immutable.
struct AnalysisPlan {
  const StudyConfig& config;
  const TargetSpec& target_spec;
  const table::Column& target;  // The raw column, before any binning into classes.
  const SplitSpec& split_spec;
  const std::string group;
  const std::vector<Diagnostic> notes;
  const std::vector<RowIndex> rows;                // The training and test rows, in time order.
  const std::vector<RowIndex> rows_with_outliers;  // `rows` before --outliers removed any.
  const model_selection::LearningTask task;
  // The holdout rows are the test rows, then each external test set's.
  const model_selection::RowSplit split;
  const std::vector<model_selection::HoldoutPartition> partitions;
  const std::vector<model_selection::RowSplit> folds;
  const FeatureColumns features;
  const std::vector<const LearnerConfig*> learner_configs;  // Those applicable to this task.
  const ComputeBudget budget;
  const GrossErrors gross_errors;

  bool has_test_partition() const {
    return split_spec.rule.kind != model_selection::SplitRule::Kind::none;
  }
  std::span<const RowIndex> get_partition_rows(
      const model_selection::HoldoutPartition& partition) const {
    return std::span(split.holdout).subspan(partition.begin, partition.end - partition.begin);
  }
  // Returns `rows_with_outliers`, followed by the rows of each external test set.
  std::vector<RowIndex> get_all_rows() const;
  std::size_t get_candidate_count() const {
    return learner_configs.size() * features.sets.size() * config.selectors.size();
  }
};

// Throws InsufficientDataError if the group has too little data. The plan does not refer to
// `spec.group`.
AnalysisPlan make_analysis_plan(const AnalysisSpec& spec);

}  // namespace thalweg::study
