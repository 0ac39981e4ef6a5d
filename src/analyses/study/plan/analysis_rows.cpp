#include "analyses/study/plan/analysis_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analyses/study/plan/feature_columns.hpp"
#include "analyses/study/plan/forecast.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

using SplitKind = model_selection::SplitRule::Kind;

constexpr std::size_t min_training_row_count = 10, min_test_row_count = 2;

SplitKind get_effective_split_kind(const AnalysisSpec& spec) {
  const SplitKind kind = spec.split_spec.rule.kind;
  return kind == SplitKind::none ? spec.config.get_default_split_kind() : kind;
}

// The template of `reason` completes the sentence "Left out: 3 rows with ...".
void drop_rows(std::vector<RowIndex>& rows, const auto& should_drop, Diagnostic reason,
               std::vector<Diagnostic>& notes) {
  const std::size_t dropped_count = std::erase_if(rows, should_drop);
  if (dropped_count == 0) return;
  reason.message_template = "Left out: {rows} with " + reason.message_template + ".";
  reason.arguments.emplace("rows", format_count(dropped_count, "row"));
  notes.push_back(std::move(reason));
}

// Returns a predicate that is true for those of `rows` whose encoded target is NaN.
auto make_unknown_target_predicate(const AnalysisSpec& spec,
                                   const features::FeatureEncoder& encoder,
                                   std::span<const RowIndex> rows) {
  const std::vector<double> observed = encoder.encode(spec.target_spec.get_labels(), rows);
  std::set<RowIndex> unknown_rows;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::isnan(observed[i])) unknown_rows.insert(rows[i]);
  }
  return [unknown_rows](RowIndex row) { return unknown_rows.contains(row); };
}

// Adds notes on how the split handled serial dependence and replicates.
void describe_split(const AnalysisSpec& spec, std::span<const RowIndex> rows,
                    std::vector<Diagnostic>& notes) {
  const StudyConfig& config = spec.config;
  const SplitKind kind = get_effective_split_kind(spec);
  if (kind == SplitKind::order && config.row_order.is_serially_dependent) {
    notes.push_back(make_diagnostic(
        {"split_in_row_order",
         "The table has no dates, but each row resembles the one before it. It was split in order, "
         "since a random split would test on the neighbours of training rows."}));
  }
  if (config.replicates.empty() || kind == SplitKind::time || kind == SplitKind::group) return;
  const std::size_t count =
      std::ranges::count_if(rows, [&](RowIndex row) { return config.replicates[row] != row; });
  if (count > 0) {
    notes.push_back(make_diagnostic({"replicates_kept_together",
                                     "Replicates of an earlier row's sample: {rows}. Each split "
                                     "and fold kept a sample's rows together."},
                                    {{"rows", format_count(count, "row")}}));
  }
}

}  // namespace

std::vector<RowIndex> select_usable_rows(const AnalysisSpec& spec, std::vector<Diagnostic>& notes) {
  const dataset::Dataset& dataset = spec.config.dataset;
  dataset.require_usable(spec.target());
  std::vector<RowIndex> rows = spec.group.rows;
  drop_rows(
      rows, [&](RowIndex row) { return spec.target().get_measurement(row).is_missing(); },
      make_diagnostic({"rows_without_target", "no {target}"}, {{"target", spec.target().name}}),
      notes);
  drop_rows(
      rows,
      [&](RowIndex row) { return spec.target_spec.get_labels().get_measurement(row).is_missing(); },
      make_diagnostic({"rows_with_ambiguous_class",
                       "a non-detect of {target} that could be in more than one class"},
                      {{"target", spec.target().name}}),
      notes);
  if (get_effective_split_kind(spec) == SplitKind::time) {
    drop_rows(
        rows, [&](RowIndex row) { return std::isnan(dataset.time->values[row]); },
        make_diagnostic({"rows_without_time", "no time"}), notes);
  }
  if (get_effective_split_kind(spec) == SplitKind::order) {
    std::ranges::stable_sort(rows, {},
                             [&](RowIndex row) { return spec.config.row_order.positions[row]; });
  }
  return rows;
}

model_selection::Splitter make_splitter(const AnalysisSpec& spec) {
  const StudyConfig& config = spec.config;
  const SplitSpec& split_spec = spec.split_spec;
  const SplitKind kind = get_effective_split_kind(spec);
  const table::Column& target = spec.target_spec.get_labels();
  validate_forecast_split(config, kind);
  const auto get_split_key = [&config, &split_spec, &target, kind,
                              default_encoder = features::FeatureEncoder{.default_substitute = 0}](
                                 RowIndex row) -> double {
    if (kind == SplitKind::time) return config.dataset.time->values[row];
    if (kind == SplitKind::order) return config.row_order.positions[row];
    return kind == SplitKind::group
               ? split_spec.groups.group_indices[row]
               : default_encoder.substitute_censored(target.get_measurement(row));
  };
  return {kind, get_split_key,
          Random(config.options.seed)
              .derive_stream("split")
              .derive_stream(std::max(split_spec.repeat, 1)),
          config.dataset.temporal_features.get_embargo(spec.target()), config.replicates};
}

AnalysisRows split_rows(const AnalysisSpec& spec, const model_selection::Splitter& splitter,
                        const std::vector<RowIndex>& usable_rows, std::vector<Diagnostic>& notes) {
  const model_selection::SplitRule& rule = spec.split_spec.rule;
  AnalysisRows rows{.all = usable_rows,
                    .split = rule.kind == SplitKind::none
                                 ? model_selection::RowSplit{usable_rows}
                                 : splitter.split(usable_rows, rule.train_fraction)};
  require_enough_rows(spec, rows);
  describe_split(spec, usable_rows, notes);
  return rows;
}

void remove_unknown_targets(const AnalysisSpec& spec, const features::FeatureEncoder& encoder,
                            AnalysisRows& rows, std::vector<Diagnostic>& notes) {
  const auto has_unknown_target = make_unknown_target_predicate(spec, encoder, rows.all);
  drop_rows(rows.all, has_unknown_target,
            make_diagnostic(
                {"rows_with_high_limit",
                 "a non-detect of {target} whose limit is above nearly all its detected values"},
                {{"target", spec.target().name}}),
            notes);
  std::erase_if(rows.split.train, has_unknown_target);
  std::erase_if(rows.split.holdout, has_unknown_target);
}

void require_enough_rows(const AnalysisSpec& spec, const AnalysisRows& rows) {
  const model_selection::RowSplit& split = rows.split;
  if (split.train.size() >= min_training_row_count &&
      (spec.split_spec.rule.kind == SplitKind::none || split.holdout.size() >= min_test_row_count))
    return;
  const bool is_limited_by_tied_times =
      spec.split_spec.rule.kind == SplitKind::time && rows.all.size() >= 2 * min_training_row_count;
  throw InsufficientDataError(
      "There are too few rows with {}: the split {}{} leaves {} to train on and {} to test on, and "
      "a study needs at least {} and {}. Add rows, or choose another --split{}.",
      spec.target().name, spec.split_spec.rule.to_string(),
      is_limited_by_tied_times ? ", which keeps the rows of one time together," : "",
      split.train.size(), split.holdout.size(), min_training_row_count, min_test_row_count,
      spec.config.dataset.temporal_features.horizon() > 0 ? " or a shorter --horizon" : "");
}

void add_holdout_partitions(const AnalysisSpec& spec, const features::FeatureEncoder& encoder,
                            AnalysisRows& rows, std::vector<Diagnostic>& notes) {
  std::vector<RowIndex>& holdout = rows.split.holdout;
  if (!holdout.empty()) rows.partitions.push_back({"test", 0, holdout.size()});
  for (std::size_t i = 0; i < spec.group.external_test_rows.size(); ++i) {
    std::vector<RowIndex> test_rows = spec.group.external_test_rows[i];
    if (test_rows.empty()) continue;
    const std::string& name = spec.config.dataset.external_tests[i].name;
    drop_rows(test_rows, make_unknown_target_predicate(spec, encoder, test_rows),
              make_diagnostic({"validation_rows_without_target",
                               "no usable {target} in the validation {validation}"},
                              {{"target", spec.target().name}, {"validation", name}}),
              notes);
    if (test_rows.empty() && spec.config.group_by.empty()) {
      throw_input_error("The validation {} has no value of {} to compare with. Leave it out.", name,
                        spec.target().name);
    }
    if (!test_rows.empty())
      rows.partitions.push_back({name, holdout.size(), holdout.size() + test_rows.size()});
    holdout.append_range(test_rows);
  }
}

std::vector<model_selection::RowSplit> make_cv_folds(const AnalysisSpec& spec,
                                                     const model_selection::Splitter& splitter,
                                                     const std::vector<RowIndex>& training_rows,
                                                     std::vector<Diagnostic>& notes) {
  const std::size_t requested_count = spec.config.options.fold_count;
  if (requested_count == 0) return {};
  std::vector<model_selection::RowSplit> folds =
      splitter.make_folds(training_rows, requested_count);
  if (folds.empty()) {
    throw InsufficientDataError(
        make_diagnostic({"no_folds",
                         "The training rows are all of one time or group, so no fold can be held "
                         "out. Choose another --split, or pass --cv 0."}));
  }
  if (folds.size() < requested_count) {
    notes.push_back(make_diagnostic(
        {"fold_count_reduced", "The training rows allow only {folds}, not {requested_count}."},
        {{"folds", format_count(folds.size(), "fold")}, {"requested_count", requested_count}}));
  }
  return folds;
}

}  // namespace thalweg::study
