#include "analyses/study/report/sections/score_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

// The metrics that a table shows for each kind of partition, from the longest list to the shortest.
struct MetricLists {
  std::vector<MetricColumn> primary, standard, validation, selection;
};

MetricLists get_metric_lists(const Analysis& analysis) {
  if (!has_classes(analysis)) {
    return {make_metric_columns({"rmse", "mae", "r", "nse", "kge", "pbias"}),
            make_metric_columns({"r", "nse", "rmse", "mae", "pbias"}),
            make_metric_columns({"r", "nse", "rmse"}), make_metric_columns({"rmse", "nse"})};
  }
  std::vector<MetricColumn> primary = make_metric_columns({"log_loss", "brier", "auc"});
  for (const std::string& name : gather(analysis.classes.names, list_plotted_classes(analysis)))
    primary.push_back(make_metric_column("auc:" + name, ", " + name));
  const std::vector<MetricColumn> shortest = make_metric_columns({"log_loss", "auc"});
  return {primary, list_brief_metrics(analysis), shortest, shortest};
}

struct PartitionColumns {
  std::string_view partition;
  std::vector<MetricColumn> metrics;
};

// Builds a table with one row per trial and one column group per partition.
class ScoreTableBuilder {
 public:
  ScoreTableBuilder(const Result& result, const Analysis& analysis,
                    std::vector<PartitionColumns> partitions)
      : result_(result), analysis_(analysis), partitions_(std::move(partitions)) {}

  void add_row(const Trial& trial,
               document::TableBlock::Emphasis emphasis = document::TableBlock::Emphasis::none) {
    document::TableBlock::Row row =
        make_trial_row(analysis_, trial, {format_trial_label(result_, analysis_, trial)}, emphasis);
    for (const auto& [partition, metrics] : partitions_)
      row.cells.append_range(format_score_cells(analysis_, metrics, trial.scores, partition));
    rows_.push_back(std::move(row));
  }

  document::TableBlock build(std::string caption) {
    document::TableBlock table{.caption = std::move(caption),
                               .column_groups = {{"", 1}},
                               .columns = {"Model"},
                               .rows = std::move(rows_)};
    for (const auto& [partition, metrics] : partitions_) {
      table.column_groups.push_back({format_partition_title(partition), metrics.size()});
      for (const MetricColumn& metric : metrics) table.columns.emplace_back(metric.title);
    }
    table.note = "The chosen model is in bold. ";
    if (has_classes(analysis_)) return table;
    if (!analysis_.target.unit.empty())
      table.note += fmt::format("RMSE and MAE are in {}. ", analysis_.target.unit);
    const std::vector<PartitionStatistics>& summaries = analysis_.target.summaries;
    table.note += !summaries.empty() && summaries.back().mean < 0
                      ? "PBIAS is in per cent of a negative mean, so is positive where the "
                        "estimates are too low."
                      : "PBIAS is in per cent, and positive where the estimates are too high.";
    return table;
  }

 private:
  const Result& result_;
  const Analysis& analysis_;
  std::vector<PartitionColumns> partitions_;
  std::vector<document::TableBlock::Row> rows_;
};

}  // namespace

document::TableBlock make_best_trial_table(const Result& result, const Analysis& analysis) {
  const std::string_view primary = get_primary_partition(analysis),
                         selection = get_selection_partition(analysis);
  const std::vector<const Trial*> best_trials = list_best_trials(analysis);
  const MetricLists metrics = get_metric_lists(analysis);
  MetricColumn coverage = make_metric_column("coverage");
  coverage.decimals = 1;
  coverage.factor = 100;
  const bool has_intervals = std::ranges::any_of(best_trials, [&](const Trial* trial) {
    return !std::isnan(ml::get_score_value(trial->scores, primary, coverage.name));
  });
  std::vector<PartitionColumns> partitions;
  if (selection != primary) partitions.push_back({selection, metrics.selection});
  partitions.push_back({primary, metrics.primary});
  if (has_intervals) partitions.back().metrics.push_back(coverage);

  ScoreTableBuilder builder(result, analysis, partitions);
  for (const Trial* trial : best_trials) builder.add_row(*trial);
  document::TableBlock table = builder.build(
      "Each learner on its best inputs, and the baselines: the chosen model, then the others by "
      "the " +
      get_error_name(analysis) + " in the first column.");
  if (has_intervals) {
    table.note += fmt::format(" Coverage is the percentage of samples inside their {:g}% interval.",
                              100 * result.interval_level);
  }
  const auto unselectable =
      filter_to_vector(best_trials, [](const Trial* trial) { return !trial->is_selectable; });
  if (!unselectable.empty()) {
    table.note += fmt::format(
        " Only for comparison, and never chosen: {}.",
        document::format_list(map_to_vector(
            unselectable, [&](const Trial* trial) { return get_learner_title(result, *trial); })));
  }
  return table;
}

document::TableBlock make_trial_table(const Result& result, const Analysis& analysis) {
  const auto [primary, standard, validation, selection] = get_metric_lists(analysis);
  const std::vector<std::string> holdout_partitions = list_holdout_partitions(analysis);
  std::vector<PartitionColumns> partitions{{"train", standard}};
  if (analysis.fold_count > 0)
    partitions.push_back({"cv", holdout_partitions.empty() ? standard : selection});
  for (const std::string& partition : holdout_partitions)
    partitions.push_back(
        {partition, partition == holdout_partitions.front() ? standard : validation});

  ScoreTableBuilder builder(result, analysis, partitions);
  for (const Trial* best_trial : list_best_trials(analysis)) {
    document::TableBlock::Emphasis emphasis = document::TableBlock::Emphasis::first_of_group;
    for (const Trial& trial : analysis.trials) {
      if (trial.model == best_trial->model)
        builder.add_row(trial, std::exchange(emphasis, document::TableBlock::Emphasis::none));
    }
  }
  return builder.build("Every model that was fitted.");
}

document::TableBlock::Row make_trial_row(const Analysis& analysis, const Trial& trial,
                                         std::vector<std::string> cells,
                                         document::TableBlock::Emphasis emphasis) {
  return {std::move(cells),
          is_best_trial(analysis, trial) ? document::TableBlock::Emphasis::highlighted : emphasis};
}

document::BulletList list_score_definitions() {
  return {
      "Scores",
      {"RMSE is the root-mean-square error, and MAE the mean absolute error. Lower is better.",
       "r is Pearson’s correlation between predicted and observed values. It ignores bias.",
       "NSE (Nash–Sutcliffe, or R²) is 1 − Σ(predicted − observed)² / Σ(observed − mean)².",
       "KGE is the Kling–Gupta efficiency in its 2009 form. For NSE and KGE, 1 is perfect.",
       "PBIAS is 100 Σ(predicted − observed) / Σ observed. Moriasi’s has the opposite sign.",
       "CVRMSE is the RMSE as a percentage of the observed mean.",
       "The linear model takes the logs of a skewed target or input.",
       "Persistence repeats a station’s last result.",
       "Skill is 1 − the chosen model’s RMSE / another’s. Its interval is from a block bootstrap.",
       "Two models cannot be told apart where that interval includes 0.",
       "A dash is a score that does not exist, such as the correlation of a constant."}};
}

}  // namespace thalweg::study
