#include "analyses/study/report/figures/prediction_figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/figure_json.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_plotted_stations = 16;

std::string format_error_group_name(const ErrorGroup& group, bool is_range) {
  if (!is_range) return group.name;
  std::string upper = document::format_significant(group.max_observed);
  if (group.min_observed == group.max_observed) return upper;
  return document::format_significant(group.min_observed) + " to " + upper;
}

document::Json serialize_error_group(const ErrorGroup& group, bool is_range) {
  return {{"name", format_error_group_name(group, is_range)},
          {"count", group.sample_count},
          {"bias", group.bias},
          {"rmse", group.rmse},
          {"box", serialize_box_plot(group.box)}};
}

// Returns the indices of the stations with the highest RMSE, in descending order of RMSE.
std::vector<std::uint32_t> select_worst_stations(const std::vector<ErrorGroup>& stations) {
  auto indices = make_indices(stations.size());
  std::ranges::stable_sort(indices, std::greater{},
                           [&](std::size_t i) { return stations[i].rmse; });
  truncate_to(indices, max_plotted_stations);
  return indices;
}

}  // namespace

document::Blocks make_prediction_section(const Analysis& analysis) {
  if (has_classes(analysis)) return {};
  const auto make_panel = [&](const char* kind) { return make_shared_model_panel(kind, analysis); };
  const std::string& target = analysis.target.name;
  document::Figure scatter{
      fmt::format("Predicted against observed {}. The dashed line is 1:1, and the solid line is "
                  "the least-squares fit, to the logs on log axes.",
                  target)};
  if (!list_holdout_partitions(analysis).empty())
    scatter.panels.push_back(make_panel("scatter_training"));
  scatter.panels.push_back(make_panel("scatter"));
  return {document::Heading{"Predictions"}, scatter,
          document::Figure{fmt::format("Observed and predicted {}, sample by sample.", target),
                           {make_panel("series")}},
          document::CollapsibleSection{"Residuals"},
          document::Figure{
              fmt::format(
                  "Residuals (predicted − observed) of {}. They should lie evenly about zero. A "
                  "funnel means that errors grow with the estimate, and a drift that the water has "
                  "changed. The solid line joins the medians of neighbouring samples.",
                  format_partition_phrase(get_primary_partition(analysis))),
              {make_panel("residuals"), make_panel("residual_series")}}};
}

document::Figure make_error_figure(const Result& result, const Analysis& analysis) {
  if (has_classes(analysis)) return {};
  document::Figure figure{fmt::format(
      "Errors on {}. A box holds the middle half and marks the median; whiskers reach up to 1.5 "
      "boxes further. Any imperfect model tends to read too high at the lowest observed values and "
      "too low at the highest, so what counts there is by how much.",
      format_partition_phrase(get_primary_partition(analysis)))};
  if (analysis.uses_censored_likelihood)
    figure.caption += " Unlike in the scores, a censored result counts here at its stand-in value.";
  const auto add_panel = [&](const char* name, const std::string& axis_title,
                             std::vector<ErrorGroup> ErrorGroups::* groups,
                             const std::vector<std::uint32_t>& indices) {
    if (indices.size() < 2) return;
    figure.panels.push_back(
        make_model_panel("errors", analysis, [&](const Trial& trial) -> document::Json {
          const auto serialize_row = [&](std::size_t i) {
            return serialize_error_group((trial.evaluation.error_groups.*groups).at(i),
                                         groups == &ErrorGroups::by_concentration);
          };
          return {{"model", trial.model},
                  {"title", format_trial_label(result, analysis, trial)},
                  {"by", axis_title},
                  {"unit", analysis.target.unit},
                  {"groups", document::map_to_json_array(indices, serialize_row)}};
        }));
    figure.panels.back().name = name;
  };
  // Every model is plotted for the same groups: those of the best trial.
  const auto& [seasons, ranges, stations] = get_best_trial(analysis).evaluation.error_groups;
  add_panel("error_by_season", "By season", &ErrorGroups::by_season, make_indices(seasons.size()));
  add_panel("error_by_concentration",
            "By observed " + document::append_unit(analysis.target.name, analysis.target.unit),
            &ErrorGroups::by_concentration, make_indices(ranges.size()));

  add_panel("error_by_station",
            stations.size() > max_plotted_stations
                ? fmt::format("At the chosen model’s {} worst of {} stations", max_plotted_stations,
                              stations.size())
                : "By station",
            &ErrorGroups::by_station, select_worst_stations(stations));
  return figure;
}

}  // namespace thalweg::study
