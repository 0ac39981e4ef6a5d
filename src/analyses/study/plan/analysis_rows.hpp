// The steps of `make_analysis_plan` that select and divide rows, in the order of their calls. Each
// appends to `notes` a diagnostic for any rows that it drops.
#pragma once

#include <string>
#include <vector>

#include "analyses/study/plan/analysis_spec.hpp"
#include "base/diagnostic.hpp"
#include "model_selection/cross_validation.hpp"

namespace thalweg::study {

struct AnalysisRows {
  std::vector<RowIndex> all;  // The training and test rows, in time order.
  // The holdout rows are the test rows, then each external test set's.
  model_selection::RowSplit split;
  std::vector<model_selection::HoldoutPartition> partitions;
  std::vector<model_selection::RowSplit> folds;
};

// Returns the group's rows that have a target, and a time if the split needs one.
std::vector<RowIndex> select_usable_rows(const AnalysisSpec& spec, std::vector<Diagnostic>& notes);

model_selection::Splitter make_splitter(const AnalysisSpec& spec);

// Returns `usable_rows` split into training and test rows, without partitions or folds.
AnalysisRows split_rows(const AnalysisSpec& spec, const model_selection::Splitter& splitter,
                        const std::vector<RowIndex>& usable_rows, std::vector<Diagnostic>& notes);

// Removes the non-detects of a regression target that `encoder` encodes as NaN.
void remove_unknown_targets(const AnalysisSpec& spec, const features::FeatureEncoder& encoder,
                            AnalysisRows& rows, std::vector<Diagnostic>& notes);

// Throws InsufficientDataError if `rows` has too few training or test rows.
void require_enough_rows(const AnalysisSpec& spec, const AnalysisRows& rows);

// Sets `rows.partitions`, and appends the external test sets to the holdout rows.
void add_holdout_partitions(const AnalysisSpec& spec, const features::FeatureEncoder& encoder,
                            AnalysisRows& rows, std::vector<Diagnostic>& notes);

// Returns up to --cv folds of `training_rows`.
std::vector<model_selection::RowSplit> make_cv_folds(const AnalysisSpec& spec,
                                                     const model_selection::Splitter& splitter,
                                                     const std::vector<RowIndex>& training_rows,
                                                     std::vector<Diagnostic>& notes);

}  // namespace thalweg::study
