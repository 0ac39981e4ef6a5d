#include "analyses/study/plan/analysis_plan.hpp"

#include <algorithm>

#include "analyses/study/plan/analysis_rows.hpp"
#include "analyses/study/plan/forecast.hpp"
#include "analyses/study/plan/task_setup.hpp"
#include "analyses/study/plan/training_outliers.hpp"

namespace thalweg::study {
namespace {

// Returns the size of the largest candidate's training set.
ml::TaskSize get_task_size(const AnalysisSpec& spec, const AnalysisRows& rows,
                           const FeatureColumns& features) {
  std::size_t feature_count = features.columns.size();
  if (!std::ranges::contains(spec.config.selectors, ""))
    feature_count =
        std::min<std::size_t>(feature_count, spec.config.options.selected_feature_count);
  return {rows.split.train.size(), feature_count, spec.target_spec.class_names.size()};
}

// Returns the learners that support `task_size`. The reason for each other one is appended to
// `budget_notes` if it is only slow, and otherwise to `notes`.
std::vector<const LearnerConfig*> select_applicable_learners(
    const StudyConfig& config, ml::TaskSize task_size, std::vector<Diagnostic>& notes,
    std::vector<Diagnostic>& budget_notes) {
  std::vector<const LearnerConfig*> learner_configs;
  Diagnostic skip_note;
  for (const LearnerConfig& learner_config : config.learner_configs) {
    const ml::LearnerTraits traits = learner_config.get_traits();
    const std::string reason =
        traits.get_unsupported_reason(task_size, !config.options.should_skip_slow());
    if (reason.empty()) {
      learner_configs.push_back(&learner_config);
    } else {
      skip_note = make_diagnostic({"learner_skipped", "{learner} was not tried: {reason}."},
                                  {{"learner", traits.title}, {"reason", reason}});
      const bool is_only_slow = traits.get_unsupported_reason(task_size, true).empty();
      (is_only_slow ? budget_notes : notes).push_back(skip_note);
    }
  }
  if (std::ranges::none_of(learner_configs, &LearnerConfig::is_selectable))
    throw InsufficientDataError("{} Name other --models.", format_message(skip_note));
  return learner_configs;
}

void require_selection_rows(const StudyConfig& config, const AnalysisRows& rows,
                            const FeatureColumns& features,
                            std::span<const LearnerConfig* const> learner_configs) {
  const std::size_t selectable_count =
      features.sets.size() * config.selectors.size() *
      std::ranges::count(learner_configs, true, &LearnerConfig::is_selectable);
  if (rows.folds.empty() && rows.partitions.empty() && selectable_count > 1) {
    throw InsufficientDataError(
        "With --split none and --cv 0 no rows are left to choose a winner by. Allow folds, or name "
        "one model.");
  }
}

}  // namespace

AnalysisPlan make_analysis_plan(const AnalysisSpec& spec) {
  const StudyConfig& config = spec.config;
  std::vector<Diagnostic> notes;
  const std::vector<RowIndex> usable_rows = select_usable_rows(spec, notes);
  const model_selection::Splitter splitter = make_splitter(spec);
  AnalysisRows rows = split_rows(spec, splitter, usable_rows, notes);
  GrossErrors gross_errors = remove_gross_errors(spec, rows);

  const features::FeatureEncoder encoder = fit_target_encoder(spec, rows.split.train);
  if (spec.target_spec.task_type() == ml::TaskType::regression)
    remove_unknown_targets(spec, encoder, rows, notes);
  model_selection::LearningTask task =
      make_learning_task(spec, splitter, encoder, rows.split.train, notes);
  require_enough_rows(spec, rows);
  add_holdout_partitions(spec, encoder, rows, notes);

  FeatureColumns features =
      select_feature_columns(config, spec.split_spec, spec.target_spec, rows.split.train);
  for (const table::Column* input : features.columns) config.dataset.require_usable(*input);
  task.features = features.columns;
  task.offset_feature = find_offset_feature(spec, features.columns);

  ComputeBudget budget;
  std::vector<const LearnerConfig*> learner_configs =
      select_applicable_learners(config, get_task_size(spec, rows, features), notes, budget.notes);
  rows.folds = make_cv_folds(spec, splitter, rows.split.train, notes);
  require_selection_rows(config, rows, features, learner_configs);
  std::vector<RowIndex> rows_with_outliers = rows.all;
  if (config.options.outliers == "remove")
    notes.push_back(remove_training_outliers(spec, task, rows));
  if (config.options.should_skip_slow()) {
    apply_compute_budget(get_task_size(spec, rows, features), config.options.seed, learner_configs,
                         rows.folds, budget);
    task.max_rows_by_learner = budget.max_rows_by_learner;
  }

  return {.config = config,
          .target_spec = spec.target_spec,
          .target = spec.target(),
          .split_spec = spec.split_spec,
          .group = spec.group.name,
          .notes = std::move(notes),
          .rows = std::move(rows.all),
          .rows_with_outliers = std::move(rows_with_outliers),
          .task = std::move(task),
          .split = std::move(rows.split),
          .partitions = std::move(rows.partitions),
          .folds = std::move(rows.folds),
          .features = std::move(features),
          .learner_configs = std::move(learner_configs),
          .budget = std::move(budget),
          .gross_errors = std::move(gross_errors)};
}

std::vector<RowIndex> AnalysisPlan::get_all_rows() const {
  std::vector<RowIndex> combined_rows = rows_with_outliers;
  combined_rows.append_range(
      std::span(split.holdout).subspan(has_test_partition() ? partitions[0].end : 0));
  return combined_rows;
}

}  // namespace thalweg::study
