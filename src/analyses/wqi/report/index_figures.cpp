#include "analyses/wqi/report/index_figures.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/downsample.hpp"
#include "base/sequence.hpp"
#include "document/chart.hpp"
#include "document/geometry.hpp"
#include "document/panel.hpp"
#include "stats/statistics.hpp"

namespace thalweg::wqi {
namespace {

constexpr std::size_t max_station_series = 6, max_labeled_stations = 40, max_ranked_stations = 400,
                      max_index_time_bins = 150, max_index_points = 1500,
                      max_limiting_parameters = 20;

document::Json serialize_index_scale(const IndexTable& index) {
  return {{"index", index.name},
          {"names", index.grades.names},
          {"thresholds", index.grades.thresholds}};
}

document::Json serialize_quartiles(const WqiSummary& summary) {
  return document::round_to_digits({summary.min_value, summary.first_quartile, summary.median,
                                    summary.third_quartile, summary.max_value},
                                   4);
}

document::Json serialize_index_series(const std::string& name, const WqiRecordList& records,
                                      const TimeResolution& resolution, std::size_t max_points) {
  const WqiRecordList timed_records =
      filter_to_vector(records, [](const WqiRecord* record) { return !std::isnan(record->time); });
  const WqiRecordList plotted_records = gather(
      timed_records, downsample(map_to_vector(timed_records, &WqiRecord::value), max_points));
  const auto serialize_time_bin = [](const WqiSummary& time_bin) -> document::Json {
    return {{"time", stats::compute_sample_quantile(
                         map_to_vector(time_bin.records, &WqiRecord::time), 0.5)},
            {"levels", serialize_quartiles(time_bin)}};
  };
  return {
      {"name", name},
      {"count", timed_records.size()},
      {"times", map_to_vector(plotted_records, &WqiRecord::time)},
      {"values", document::round_to_digits(map_to_vector(plotted_records, &WqiRecord::value), 4)},
      {"steps", document::map_to_json_array(summarize_by_time_bin(timed_records, resolution),
                                            serialize_time_bin)}};
}

}  // namespace

std::string format_station_title(const WqiSummary& station, std::size_t station_count) {
  if (!station.name.empty()) return station.name;
  return station_count == 1 ? "All samples" : "(no station)";
}

document::Figure IndexFigures::make_time_series() const {
  const TimeResolution resolution = choose_time_resolution(overall.records, max_index_time_bins);
  if (summarize_by_time_bin(overall.records, resolution).size() < 2) return {};
  const bool is_pooled = stations.size() > max_station_series;
  document::Json json = serialize_index_scale(index);
  json["isPooled"] = is_pooled;
  json["traces"] = document::map_to_json_array(
      is_pooled ? std::span(&overall, 1) : stations, [&](const WqiSummary& summary) {
        return serialize_index_series(format_station_title(summary, stations.size()),
                                      summary.records, resolution,
                                      max_index_points / (is_pooled ? 1 : stations.size()));
      });
  return {
      fmt::format("The index over time, on its classes. {} the median of each {}.",
                  is_pooled
                      ? "The band holds the middle half of all stations’ values, and the line joins"
                      : "A line joins",
                  !resolution.unit.empty()   ? resolution.unit
                  : index.period == "sample" ? "time"
                                             : index.period),
      {document::make_fixed_panel("index_history", json)}};
}

document::Figure IndexFigures::make_station_comparison() const {
  const auto make_panel = [&](const std::string& title, const auto& ranks, bool is_named) {
    document::Json json = serialize_index_scale(index);
    json.update({{"title", title}, {"isNamed", is_named}});
    json["stations"] = document::map_to_json_array(ranks, [&](std::size_t rank) -> document::Json {
      return {{"name", format_station_title(stations[rank], stations.size())},
              {"rank", rank + 1},
              {"levels", serialize_quartiles(stations[rank])}};
    });
    return document::make_fixed_panel("index_stations", json);
  };
  document::Figure figure{
      "Each station’s median, the worst first. Where it has several values, the thick line holds "
      "their middle half and the thin one them all."};
  const bool has_many = stations.size() > max_labeled_stations;
  figure.panels.push_back(make_panel(
      has_many ? fmt::format("The worst {} stations", max_labeled_stations) : "By station",
      make_indices(std::min(stations.size(), max_labeled_stations)), true));
  if (has_many) {
    const auto ranks =
        downsample(map_to_vector(stations, &WqiSummary::median), max_ranked_stations);
    figure.panels.push_back(make_panel(
        ranks.size() < stations.size()
            ? fmt::format("{} of the {} stations, evenly spread", ranks.size(), stations.size())
            : "All stations",
        ranks, false));
  }
  return figure;
}

document::Figure IndexFigures::make_component_heat_map() const {
  const bool is_ccme = index.name == "ccme";
  std::vector<const WqiSummary*> rows =
      map_to_vector(stations.first(std::min(stations.size(), max_labeled_stations)),
                    [](const WqiSummary& summary) { return &summary; });
  if (stations.size() > 1) rows.insert(rows.begin(), &overall);
  const auto get_means = [&](const WqiSummary* row) {
    return document::round_to_digits(map_to_vector(make_indices(index.component_names.size()),
                                                   [&](std::size_t component) {
                                                     return row->compute_component_mean(component);
                                                   }),
                                     4);
  };
  return {is_ccme ? "The three factors’ means, where 0 is best: the percentage of parameters that "
                    "fail (F1), of tests that fail (F2), and by how much they do (F3)."
                  : "The sub-indices’ means, where 100 is best. The darker, the worse.",
          {document::make_fixed_panel(
              "index_parts",
              {{"title", is_ccme ? "Factors" : "Sub-indices"},
               {"best", is_ccme ? 0 : 100},
               {"leftOff", stations.size() - std::min(stations.size(), max_labeled_stations)},
               {"rows", document::map_to_json_array(rows,
                                                    [&](const WqiSummary* row) {
                                                      return format_station_title(*row,
                                                                                  stations.size());
                                                    })},
               {"columns", index.component_names},
               {"values", document::map_to_json_array(rows, get_means)}})}};
}

document::Figure IndexFigures::make_limiting_parameter_chart() const {
  document::Chart::Panel panel{
      .title = "What costs most", .axis = "Share of the index’s values (%)", .has_bars = true};
  for (const auto& [name, count] : overall.count_limiting_parameters()) {
    if (panel.rows.size() == max_limiting_parameters) break;
    panel.marks.push_back({panel.rows.size(), 100.0 * count / overall.records.size()});
    panel.rows.push_back(name);
  }
  if (panel.rows.empty() || overall.records.size() == 1) return {};
  return document::Chart{
      "How often each parameter is the one whose being perfect would raise the index most.",
      {panel}}
      .to_figure("index_costs");
}

}  // namespace thalweg::wqi
