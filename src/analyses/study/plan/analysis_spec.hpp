#pragma once

#include <string>
#include <vector>

#include "analyses/study/plan/study_config.hpp"

namespace thalweg::study {

// The rows of one --by group: those to be split, and its rows in each external test set.
struct RowGroup {
  std::string name;
  std::vector<RowIndex> rows;
  std::vector<std::vector<RowIndex>> external_test_rows;
};

// What one analysis models: one target, in one group of rows, under one split.
struct AnalysisSpec {
  const StudyConfig& config;
  const TargetSpec& target_spec;
  const RowGroup& group;
  const SplitSpec& split_spec;

  // Returns the raw column, before any binning into classes.
  const table::Column& target() const { return *target_spec.column; }
};

}  // namespace thalweg::study
