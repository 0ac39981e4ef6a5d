#include "analyses/study/report/sections/selection_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "document/chart.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_plotted_ratings = 10, max_stability_table_rows = 40;

std::string get_selector_score_title(std::string_view selector) {
  if (selector == "f_statistic") return "F";
  return selector == "rfe" ? "Share of the forest’s gain" : "Mutual information (nats)";
}

document::Chart::Panel make_top_scores_panel(const Analysis& analysis, const Selection& selection) {
  document::Chart::Panel panel{.title = get_selector_title(selection.selector),
                               .axis = get_selector_score_title(selection.selector),
                               .has_bars = true};
  for (const Selection::FeatureScore& rating : selection.feature_scores) {
    if (!rating.is_selected || panel.rows.size() == max_plotted_ratings) continue;
    panel.marks.push_back({panel.rows.size(), rating.score});
    panel.rows.push_back(analysis.inputs[rating.input].name);
  }
  return panel;
}

struct StabilityRow {
  std::vector<std::string> cells;
  std::size_t kept_count = 0;
};

StabilityRow make_stability_row(const Analysis& analysis, const std::vector<Selection>& selections,
                                std::size_t input) {
  StabilityRow row{{analysis.inputs[input].name}};
  for (const Selection& selection : selections) {
    const auto match =
        std::ranges::find(selection.feature_scores, input, &Selection::FeatureScore::input);
    const Selection::FeatureScore rating =
        match == selection.feature_scores.end() ? Selection::FeatureScore{} : *match;
    row.cells.emplace_back(rating.is_selected ? "yes" : "no");
    row.cells.push_back(
        analysis.fold_count == 0
            ? "–"
            : fmt::format("{} of {}", rating.selected_fold_count, analysis.fold_count));
    row.kept_count += rating.selected_fold_count + (rating.is_selected ? 1 : 0);
  }
  return row;
}

document::TableBlock make_stability_table(const Analysis& analysis,
                                          const std::vector<Selection>& selections) {
  document::TableBlock table{
      .caption = "The inputs that were kept, on all the training samples and in each fold of them.",
      .column_groups = {{"", 1}},
      .columns = {"Input"},
      .note =
          "An input that is kept in only some folds owes its place to chance, or to a close "
          "rival."};
  for (const Selection& selection : selections) {
    table.column_groups.push_back({get_selector_title(selection.selector), 2});
    table.columns.append_range(std::array{"Kept", "Folds"});
  }
  auto rows = map_to_vector(
      analysis.input_sets.at(get_best_trial(analysis).input_set - 1),
      [&](std::size_t input) { return make_stability_row(analysis, selections, input); });
  rows = filter_to_vector(rows, &StabilityRow::kept_count);
  std::ranges::stable_sort(rows, std::greater{}, &StabilityRow::kept_count);
  if (rows.size() > max_stability_table_rows) {
    table.note += fmt::format(" result.json has {} more.", rows.size() - max_stability_table_rows);
    rows.resize(max_stability_table_rows);
  }
  for (const StabilityRow& row : rows) table.rows.push_back({row.cells});
  return table;
}

std::vector<MetricColumn> list_selector_metrics(const Analysis& analysis) {
  if (has_classes(analysis)) return list_brief_metrics(analysis);
  std::vector<MetricColumn> metrics = make_metric_columns({"nse", "mae", "mse", "rmse"});
  metrics.front().title = get_metric_title("r2");
  return metrics;
}

document::TableBlock make_selector_score_table(const Result& result, const Analysis& analysis) {
  const std::vector<const Trial*> trials = list_selector_trials(analysis);
  const std::vector<std::string> selectors = get_unique_values(trials, &Trial::selector);
  const std::vector<MetricColumn> metrics = list_selector_metrics(analysis);
  document::TableBlock table{
      .caption = fmt::format("Each learner after each selector, on {}.",
                             format_partition_phrase(get_primary_partition(analysis))),
      .column_groups = {{"", 1}},
      .columns = {"Model"}};
  for (const std::string& selector : selectors) {
    table.column_groups.push_back({get_selector_title(selector), metrics.size()});
    table.columns.append_range(map_to_vector(metrics, &MetricColumn::title));
  }
  for (const std::string& model : get_unique_values(trials, &Trial::model)) {
    const auto model_trials =
        filter_to_vector(trials, [&](const Trial* trial) { return trial->model == model; });
    document::TableBlock::Row row{{get_learner_title(result, *model_trials.front())}};
    for (const std::string& selector : selectors) {
      const auto match = std::ranges::find(model_trials, selector, &Trial::selector);
      const std::vector<ml::Score> scores =
          match == model_trials.end() ? std::vector<ml::Score>{} : (*match)->scores;
      for (const MetricColumn& metric : metrics) {
        const double score =
            ml::get_score_value(scores, get_primary_partition(analysis), metric.name);
        row.cells.push_back(metric.is_error() ? document::format_significant(score)
                                              : document::format_fixed(score, metric.decimals));
      }
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

std::vector<const Trial*> list_selector_trials(const Analysis& analysis) {
  std::vector<const Trial*> trials;
  for (const Trial& trial : analysis.trials) {
    if (trial.input_set == get_best_trial(analysis).input_set &&
        (trial.is_selectable || !trial.selector.empty()))
      trials.push_back(&trial);
  }
  return trials;
}

document::Blocks make_selection_section(const Result& result, const Analysis& analysis) {
  const auto selections = filter_to_vector(analysis.selections, [&](const Selection& selection) {
    return selection.input_set == get_best_trial(analysis).input_set;
  });
  if (selections.empty()) return {};
  return {
      document::Heading{"Which inputs were selected"},
      document::Paragraph{
          "The selectors saw only training samples, and chose afresh in any fold of them, so "
          "no held-out sample helped to select the inputs that estimate it."},
      document::Chart{
          fmt::format("The best of the inputs that each selector kept, up to {}, by its score on "
                      "the training samples.",
                      max_plotted_ratings),
          map_to_vector(selections,
                        [&](const Selection& selection) {
                          return make_top_scores_panel(analysis, selection);
                        })}
          .to_figure("selector_scores"),
      make_selector_score_table(result, analysis),
      document::CollapsibleSection{"How steadily each input was selected"},
      make_stability_table(analysis, selections)};
}

}  // namespace thalweg::study
