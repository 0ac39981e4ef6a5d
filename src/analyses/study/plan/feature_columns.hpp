#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analyses/study/plan/study_config.hpp"
#include "analyses/study/result.hpp"
#include "base/error.hpp"
#include "model_selection/fold.hpp"

namespace thalweg::study {

// Thrown when one group has too little data to analyse. Other groups of the study may still
// succeed.
class InsufficientDataError : public InputError {
 public:
  explicit InsufficientDataError(Diagnostic diagnostic) : InputError(std::move(diagnostic)) {}
  template <class... Args>
  explicit InsufficientDataError(fmt::format_string<Args...> message, Args&&... args)
      : InputError(fmt::format(message, std::forward<Args>(args)...)) {}
};

struct FeatureColumns {
  dataset::Columns columns;
  std::vector<ExcludedColumn> excluded_columns;
  // Retained columns that leak the target but were requested, or whose leakage is uncertain.
  std::vector<ExcludedColumn> suspected_leakage;
  std::vector<model_selection::FeatureSet> sets;
  // The `excluded_columns` with too few values, or with target leakage.
  dataset::Columns sparse, leaking;
};

// Returns why the role or type of `column` rules it out as a feature, or nullopt.
std::optional<std::string> get_role_exclusion_reason(const table::Column& column);

// Returns one sentence per excluded column, each preceded by a space.
std::string format_exclusion_reasons(std::span<const ExcludedColumn> excluded_columns);

// Returns the feature columns for `target_spec`, selected from the headers and `training_rows`
// only.
FeatureColumns select_feature_columns(const StudyConfig& config, const SplitSpec& split_spec,
                                      const TargetSpec& target_spec,
                                      std::span<const RowIndex> training_rows);

}  // namespace thalweg::study
