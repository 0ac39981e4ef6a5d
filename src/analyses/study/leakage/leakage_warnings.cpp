#include "analyses/study/leakage/leakage_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "analyses/study/run/saved_model.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

constexpr DiagnosticKind duplicate_rows_warning{
    "duplicate_rows",
    "Duplicates of a training row, value for value, make up {duplicate_count} of the "
    "{holdout_count} held-out samples. A model can score on those by memory."};
constexpr DiagnosticKind random_split_of_series_warning{
    "random_split_of_series",
    "The split is random, but each {target} resembles the one before it (autocorrelation "
    "{autocorrelation}). Test samples have close neighbours in training, so later samples will "
    "score worse. Split by {split} to see how much."};
constexpr DiagnosticKind group_split_of_forecast_warning{
    "group_split_of_forecast",
    "The split is by group, so the model has learned from other groups in the very period that it "
    "forecasts. Split by time to see how it does on a period still to come."};
constexpr DiagnosticKind test_results_in_lags_warning{
    "test_results_in_lags",
    "The split is random, so test results of {target} are among the inputs of later training "
    "rows. Split by time."};
constexpr DiagnosticKind joined_target_warning{
    "joined_target",
    "{target} is joined from another file, so one result may stand for several samples, in "
    "training and in the test. Give its file as the data, and --join the other."};
constexpr DiagnosticKind short_record_warning{
    "short_record",
    "The training rows span {duration}, less than a year, so the model has not seen every season."};
constexpr DiagnosticKind lab_delay_warning{
    "lab_delay",
    "The forecast takes results as known the moment that they are sampled, but "
    "{importance_percent}% of what it relies on is columns that may come from a lab, most of all "
    "{columns}. If they arrive later, say how much with --delay."};
constexpr DiagnosticKind late_inputs_warning{
    "late_inputs",
    "The model needs results that arrive no sooner than {target} itself ({columns}), so it cannot "
    "give an earlier answer than the {target} test."};
constexpr DiagnosticKind suspected_leakage_warning{
    "suspected_leakage",
    "The input {column} may give the answer away: {reason}. If it does, leave it out with "
    "--ignore."};

constexpr double seconds_per_day = 86'400;

// Returns a hash of the target and feature values of `row`. Fewer than `min_value_count` values can
// coincide by chance, so the time and station are then hashed too.
std::size_t hash_row(const AnalysisPlan& plan, RowIndex row) {
  constexpr std::size_t min_value_count = 5;
  std::size_t hash = 0, value_count = 0;
  const auto add_value = [&](double value) {
    hash = Random(hash).derive_stream(std::isnan(value) ? 1 : std::hash<double>()(value)).next();
    value_count += !std::isnan(value);
  };
  add_value(plan.target.values[row]);
  for (const table::Column* input : plan.features.columns) add_value(input->values[row]);
  if (value_count >= min_value_count) return hash;
  const dataset::Dataset& dataset = plan.config.dataset;
  add_value(dataset.time != nullptr ? dataset.time->values[row] : row);
  add_value(dataset.stations.group_indices[row]);
  return hash;
}

void warn_if_duplicate_rows(const AnalysisPlan& plan, std::vector<Diagnostic>& warnings) {
  std::unordered_set<std::size_t> training_hashes;
  for (const RowIndex row : plan.split.train) training_hashes.insert(hash_row(plan, row));
  const std::size_t count = std::ranges::count_if(plan.split.holdout, [&](RowIndex row) {
    return training_hashes.contains(hash_row(plan, row));
  });
  if (count == 0) return;
  warnings.push_back(
      make_diagnostic(duplicate_rows_warning,
                      {{"duplicate_count", count}, {"holdout_count", plan.split.holdout.size()}}));
}

// Returns the lag-1 autocorrelation of the target's ranks within stations, or NaN if it is not
// significant.
double compute_target_autocorrelation(const AnalysisPlan& plan) {
  const std::vector<double> target_ranks = stats::compute_ranks(plan.task.get_targets(plan.rows));
  std::map<std::size_t, double> last_rank_by_station;
  std::vector<double> previous_ranks, current_ranks;
  for (std::size_t i = 0; i < target_ranks.size(); ++i) {
    const auto [previous, is_first] = last_rank_by_station.try_emplace(
        plan.config.dataset.get_station_index(plan.rows[i]), target_ranks[i]);
    if (is_first) continue;
    previous_ranks.push_back(std::exchange(previous->second, target_ranks[i]));
    current_ranks.push_back(target_ranks[i]);
  }
  const double coefficient = stats::compute_correlation(previous_ranks, current_ranks);
  return coefficient > 2 / std::sqrt(previous_ranks.size()) ? coefficient : missing_value;
}

void warn_if_random_split_of_series(const AnalysisPlan& plan, std::vector<Diagnostic>& warnings) {
  const model_selection::SplitRule::Kind kind = plan.split_spec.rule.kind;
  const bool is_dated = plan.config.dataset.time != nullptr;
  if ((!is_dated && !plan.config.row_order.is_serially_dependent) ||
      (kind != model_selection::SplitRule::Kind::random &&
       kind != model_selection::SplitRule::Kind::stratified))
    return;
  if (const double coefficient = compute_target_autocorrelation(plan); coefficient >= 0.25) {
    warnings.push_back(make_diagnostic(random_split_of_series_warning,
                                       {{"target", plan.task.target_encoder.name},
                                        {"autocorrelation", fmt::format("{:.2f}", coefficient)},
                                        {"split", is_dated ? "time" : "order"}}));
  }
}

void warn_if_periods_overlap(const AnalysisPlan& plan, std::vector<Diagnostic>& warnings) {
  const dataset::TemporalFeatureBuilder& temporal_features = plan.config.dataset.temporal_features;
  const model_selection::SplitRule::Kind kind = plan.split_spec.rule.kind;
  const auto is_target_lag = [&](const table::Column* input) {
    return &temporal_features.get_parent(*input) == &plan.target;
  };
  if (kind == model_selection::SplitRule::Kind::group && temporal_features.horizon() > 0) {
    warnings.push_back(make_diagnostic(group_split_of_forecast_warning));
  } else if (plan.split_spec.rule.is_randomized() &&
             kind != model_selection::SplitRule::Kind::group &&
             std::ranges::any_of(plan.features.columns, is_target_lag)) {
    warnings.push_back(
        make_diagnostic(test_results_in_lags_warning, {{"target", plan.task.target_encoder.name}}));
  }
}

void warn_if_joined_target(const AnalysisPlan& plan, std::vector<Diagnostic>& warnings) {
  if (!plan.config.dataset.temporal_features.is_joined(plan.target)) return;
  warnings.push_back(
      make_diagnostic(joined_target_warning, {{"target", plan.task.target_encoder.name}}));
}

void warn_if_short_record(const AnalysisPlan& plan, std::vector<Diagnostic>& warnings) {
  const table::Column* time = plan.config.dataset.time;
  const std::vector<double> times =
      time != nullptr ? stats::drop_missing(gather(time->values, plan.split.train))
                      : std::vector<double>();
  if (times.empty()) return;
  // Twelve monthly samples span only eleven months, but cover every season.
  if (const double days = (times.back() - times.front()) / seconds_per_day; days < 330) {
    warnings.push_back(make_diagnostic(
        short_record_warning, {{"duration", format_count(std::lround(std::ceil(days)), "day")}}));
  }
}

void warn_if_late_inputs(const AnalysisPlan& plan, const Analysis& analysis,
                         std::vector<Diagnostic>& warnings) {
  // If the target is a probe reading, the model replaces a missing probe, so probe inputs are not
  // late.
  const dataset::TemporalFeatureBuilder& temporal_features = plan.config.dataset.temporal_features;
  const water::Turnaround late_turnaround =
      temporal_features.horizon() > 0
          ? water::Turnaround::same_day
          : std::max(plan.config.get_turnaround(plan.target), water::Turnaround::same_day);
  const Trial& best_trial = analysis.trials[analysis.best_trial];
  const std::vector<double> importances = compute_shap_fractions(best_trial);
  double late_importance = 0;
  std::vector<std::pair<double, std::string>> late_features;
  for (std::size_t i = 0; i < best_trial.inputs.size(); ++i) {
    const table::Column& input = *plan.features.columns[best_trial.inputs[i]];
    // A categorical input, such as the weather, is recorded at sampling time.
    const bool is_field_observation = input.type != table::ColumnType::number;
    if (plan.config.get_turnaround(input) < late_turnaround || is_field_observation) continue;
    late_importance += importances[i];
    if (importances[i] > 0)
      late_features.emplace_back(importances[i], analysis.inputs[best_trial.inputs[i]].name);
  }
  if (late_importance < 0.2) return;
  std::ranges::sort(late_features, std::greater());
  truncate_to(late_features, 3);
  const std::string names = join(
      map_to_vector(late_features, [](const auto& late_feature) { return late_feature.second; }));
  if (temporal_features.horizon() > 0) {
    warnings.push_back(make_diagnostic(
        lab_delay_warning, {{"importance_percent", fmt::format("{:.0f}", 100 * late_importance)},
                            {"columns", names}}));
    return;
  }
  warnings.push_back(
      make_diagnostic(late_inputs_warning, {{"target", analysis.target.name}, {"columns", names}}));
}

}  // namespace

std::vector<Diagnostic> find_leakage_warnings(const AnalysisPlan& plan, const Analysis& analysis) {
  std::vector<Diagnostic> warnings =
      map_to_vector(plan.features.suspected_leakage, [](const ExcludedColumn& input) {
        return make_diagnostic(suspected_leakage_warning,
                               {{"column", input.column}, {"reason", input.reason}});
      });
  warn_if_joined_target(plan, warnings);
  warn_if_periods_overlap(plan, warnings);
  warn_if_random_split_of_series(plan, warnings);
  warn_if_duplicate_rows(plan, warnings);
  warn_if_short_record(plan, warnings);
  warn_if_late_inputs(plan, analysis, warnings);
  return warnings;
}

}  // namespace thalweg::study
