#include "analyses/study/report/figures/comparison_figures.hpp"

#include <fmt/core.h>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "document/chart.hpp"
#include "document/ranking_chart.hpp"

namespace thalweg::study {
namespace {

document::Chart::Panel make_score_panel(const Result& result, const Analysis& analysis,
                                        std::string title,
                                        const std::vector<MetricColumn>& metrics) {
  document::Chart::Panel panel{.title = std::move(title),
                               .axis = "Score (1 is perfect)",
                               .axis_floor = document::score_floor};
  for (const MetricColumn& metric : metrics) {
    for (const Trial* trial : list_plotted_trials(analysis)) {
      panel.marks.push_back({panel.rows.size(), get_primary_score(analysis, *trial, metric.name),
                             trial->model, get_learner_title(result, *trial)});
    }
    panel.rows.push_back(metric.title);
  }
  return panel;
}

document::Blocks make_class_score_figures(const Result& result, const Analysis& analysis) {
  const std::string caption_suffix =
      fmt::format("on {}, under the study’s rule ({}).",
                  format_partition_phrase(get_primary_partition(analysis)),
                  format_rule_title(analysis.classes, 0));
  const document::Chart overall{
      "Each learner’s overall scores " + caption_suffix,
      {make_score_panel(result, analysis, "All classes",
                        make_metric_columns({"accuracy", "kappa", "mcc", "auc"}))}};
  const document::Chart per_class{
      "Each learner’s scores for each class " + caption_suffix,
      map_to_vector(list_plotted_classes(analysis), [&](std::size_t class_index) {
        const std::string& name = analysis.classes.names[class_index];
        return make_score_panel(result, analysis, name, list_class_metrics(name));
      })};
  return {overall.to_figure("overall_scores"),
          document::CollapsibleSection{"The scores of each class"},
          per_class.to_figure("class_scores")};
}

}  // namespace

document::Blocks make_comparison_figures(const Result& result, const Analysis& analysis) {
  if (has_classes(analysis)) return make_class_score_figures(result, analysis);
  const std::string partition_name = format_partition_phrase(get_primary_partition(analysis));
  return {
      document::Figure{
          "Taylor diagram of each learner on its best inputs. The distance from the origin is "
          "the standard deviation, the angle gives the correlation, and the distance from the "
          "observed point is the RMSE once bias is removed. Nearer is better.",
          {make_shared_panel("taylor")}},
      document::CollapsibleSection{"Box plots, violins, and the chord and circos diagrams"},
      document::Figure{
          fmt::format(
              "The observed and predicted {} of {}. A box holds the middle half and marks the "
              "median; whiskers reach up to 1.5 boxes further. A violin’s width is the "
              "density, and its bar the middle half. A good model repeats the observed shape.",
              analysis.target.name, partition_name),
          {make_shared_panel("box"), make_shared_panel("violin")}},
      document::Figure{
          fmt::format("Chord diagram of the learners’ scores on {}. Each score has an equal "
                      "arc, which the learners divide in proportion to their values. Wide is "
                      "good for r and NSE, and bad for RMSE and MAE.",
                      partition_name),
          {make_shared_panel("chord")}},
      document::Figure{
          fmt::format(
              "Circos plot of {}, with a sector for the observations and for each learner. In the "
              "outer two rings {} rises clockwise: first its density, then a dot for each sample. "
              "In the inner ring the record runs clockwise, with the observations in grey.",
              partition_name, analysis.target.name),
          {make_shared_panel("circos")}}};
}

document::Figure make_input_set_figure(const Result& result, const Analysis& analysis) {
  if (analysis.input_sets.size() < 2) return {};
  const auto make_panel = [&](std::string_view partition) {
    const auto serialize_series = [&](const Trial* best) -> document::Json {
      std::vector<double> errors(analysis.input_sets.size(), missing_value);
      for (const Trial& trial : analysis.trials) {
        if (trial.model == best->model && trial.selector == best->selector)
          errors[trial.input_set - 1] =
              ml::get_score_value(trial.scores, partition, get_error_metric(analysis).name);
      }
      return {
          {"model", best->model}, {"title", get_learner_title(result, *best)}, {"errors", errors}};
    };
    return document::make_fixed_panel(
        "input_sets",
        {{"title", format_partition_title(partition)},
         {"axis", document::append_unit(std::string(get_error_metric(analysis).title),
                                        has_classes(analysis) ? "" : analysis.target.unit)},
         {"lines", document::map_to_json_array(list_plotted_trials(analysis), serialize_series)}});
  };
  document::Figure figure{
      "Each learner’s error on each input set. Where a line stays level, the inputs that were "
      "dropped are not needed.",
      {make_panel(get_selection_partition(analysis))}};
  if (get_primary_partition(analysis) != get_selection_partition(analysis))
    figure.panels.push_back(make_panel(get_primary_partition(analysis)));
  return figure;
}

}  // namespace thalweg::study
