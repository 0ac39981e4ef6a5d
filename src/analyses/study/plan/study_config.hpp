#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyses/study/plan/learner_config.hpp"
#include "analyses/study/plan/target.hpp"
#include "base/diagnostic.hpp"
#include "dataset/structure/row_order.hpp"
#include "model_selection/splits/split_rule.hpp"
#include "water/catalogue.hpp"

namespace thalweg::study {

// One repeat of one split.
struct SplitSpec {
  model_selection::SplitRule rule;
  int repeat = 0;           // 1-based if the split is repeated, otherwise 0.
  table::RowGroups groups;  // The groups of a group split.

  std::string to_string() const;
};

// A study's options, validated and resolved against its table. All its analyses share it.
struct StudyConfig {
  explicit StudyConfig(StudyOptions study_options);

  // Returns `options` with every default made explicit.
  StudyOptions get_resolved_options() const;

  const table::Table& table() const { return dataset.table; }
  water::Turnaround get_turnaround(const table::Column& column) const {
    return turnarounds[&column - table().columns.data()];
  }
  // Returns the split kind to use without --split.
  model_selection::SplitRule::Kind get_default_split_kind() const {
    if (dataset.time != nullptr) return model_selection::SplitRule::Kind::time;
    return row_order.is_serially_dependent ? model_selection::SplitRule::Kind::order
                                           : model_selection::SplitRule::Kind::stratified;
  }

  StudyOptions options;
  std::vector<Diagnostic> notes;
  std::vector<std::string> selectors;  // An empty name selects every feature.
  dataset::Dataset dataset;
  std::vector<TargetSpec> targets;
  std::vector<LearnerConfig> learner_configs;
  dataset::Columns group_by, summarise_by;
  table::RowGroups summary_groups;
  std::vector<water::Turnaround> turnarounds;  // One per table column.
  std::map<const table::Column*, std::string> guidelines;
  // For each --enrich condition, whether each row matches.
  std::vector<std::vector<bool>> enrichment_masks;
  // `replicates` and `row_order` are computed only if a split may need them.
  std::vector<RowIndex> replicates;  // As find_replicates returns them.
  dataset::RowOrder row_order;
  std::vector<SplitSpec> split_specs;
};

inline const std::vector<std::string> turnaround_names{"probe", "same_day", "slower"};

}  // namespace thalweg::study
