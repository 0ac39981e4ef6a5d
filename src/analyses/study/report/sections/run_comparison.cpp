#include "analyses/study/report/sections/run_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/sections/selection_section.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "document/ranking_chart.hpp"

namespace thalweg::study {
namespace {

AnalysisMetric make_fit_measure(const std::string& model) {
  return [model](const Analysis& analysis) {
    for (const Trial& trial : analysis.trials) {
      if (trial.is_best_per_learner && trial.model == model)
        return get_primary_score(analysis, trial, get_fit_metric(analysis).name);
    }
    return missing_value;
  };
}

std::string get_fit_title(const std::vector<RepeatedAnalysis>& runs) {
  return has_classes(runs.front().first())
             ? get_metric_title("auc")
             : document::append_unit(get_metric_title("nse"), get_metric_title("r2"));
}

document::TableBlock make_split_table(const Result& result,
                                      const std::vector<RepeatedAnalysis>& runs) {
  const std::vector<std::string> splits = get_unique_values(runs, &RepeatedAnalysis::split);
  document::TableBlock table{
      .caption = get_fit_title(runs) + " of each learner on its best inputs, under each split.",
      .columns = {"Target", "Model"},
      .text_column_count = 2,
      .note =
          "Each split tests on different samples, so a small difference between columns may be "
          "chance. Picking the split with the best score would make that score optimistic."};
  if (splits.size() == 1 && !has_repeats(runs)) return table;
  table.columns.append_range(splits);
  for (const std::string& target : get_unique_values(runs, &RepeatedAnalysis::target)) {
    const auto target_runs =
        filter_to_vector(runs, [&](const RepeatedAnalysis& run) { return run.target == target; });
    const std::vector<const Trial*> best_trials = list_best_trials(target_runs.front().first());
    for (const Trial* trial : best_trials) {
      const bool is_first = trial == best_trials.front();
      document::TableBlock::Row row{{is_first ? target : "", get_learner_title(result, *trial)},
                                    is_first ? document::TableBlock::Emphasis::first_of_group
                                             : document::TableBlock::Emphasis::none};
      for (const std::string& split : splits) {
        const auto run = std::ranges::find(target_runs, split, &RepeatedAnalysis::split);
        row.cells.push_back(run == target_runs.end()
                                ? "–"
                                : run->format_mean_and_sd(make_fit_measure(trial->model), 3));
      }
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

document::Chart::Panel make_selector_panel(const Result& result,
                                           const std::vector<RepeatedAnalysis>& runs,
                                           const std::string& selector) {
  document::Chart::Panel panel{.title = get_selector_title(selector),
                               .axis = get_fit_title(runs),
                               .axis_floor = document::score_floor};
  for (const RepeatedAnalysis& run : runs) {
    for (const Trial* trial : list_selector_trials(run.first())) {
      if (trial->selector != selector) continue;
      panel.marks.push_back(
          {panel.rows.size(),
           get_primary_score(run.first(), *trial, get_fit_metric(run.first()).name), trial->model,
           get_learner_title(result, *trial)});
    }
    panel.rows.push_back(run.target);
  }
  return panel;
}

document::Chart make_selector_chart(const Result& result,
                                    const std::vector<RepeatedAnalysis>& runs) {
  const Analysis& first = runs.front().first();
  if (first.selections.empty()) return {};
  const auto first_split_runs = filter_to_vector(
      runs, [&](const RepeatedAnalysis& run) { return run.split == runs.front().split; });
  return {fmt::format("{} on {} by target and learner, after each selector, split “{}”.",
                      get_fit_title(runs), format_partition_phrase(get_primary_partition(first)),
                      first.split),
          map_to_vector(get_unique_values(list_selector_trials(first), &Trial::selector),
                        [&](const std::string& selector) {
                          return make_selector_panel(result, first_split_runs, selector);
                        })};
}

}  // namespace

document::Blocks make_run_comparison(const Result& result,
                                     const std::vector<RepeatedAnalysis>& runs) {
  return {make_selector_chart(result, runs).to_figure("scores_by_selector"),
          document::CollapsibleSection{"Each learner under each split"},
          make_split_table(result, runs)};
}

}  // namespace thalweg::study
