#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/downsample.hpp"
#include "base/sequence.hpp"
#include "document/geometry.hpp"
#include "document/panel.hpp"
#include "document/variables/variable_figures.hpp"
#include "document/variables/variable_points.hpp"
#include "stats/statistics.hpp"

namespace thalweg::document {
namespace {

constexpr std::size_t max_plots_per_figure = 12, max_total_series_points = 20'000,
                      max_points_per_series = 800;
constexpr std::size_t envelope_period_count = 60;

// Returns the minimum, median and maximum of all samples in each period, which downsampling would
// hide.
Json serialize_period_envelopes(std::span<const double> values, std::span<const double> x_values,
                                Extent extent) {
  const double step = (extent.max_value - extent.min_value) / envelope_period_count;
  if (step == 0) return Json::array();
  std::vector<std::vector<double>> values_by_period(envelope_period_count);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t period = (x_values[i] - extent.min_value) / step;
    values_by_period[std::min(period, envelope_period_count - 1)].push_back(values[i]);
  }
  Json envelopes = Json::array();
  for (std::size_t period = 0; period < envelope_period_count; ++period) {
    if (values_by_period[period].empty()) continue;
    const auto [min_value, max_value] = std::ranges::minmax(values_by_period[period]);
    envelopes.push_back({{"from", extent.min_value + step * period},
                         {"to", extent.min_value + step * (period + 1)},
                         {"least", min_value},
                         {"median", stats::compute_sample_quantile(values_by_period[period], 0.5)},
                         {"most", max_value}});
  }
  return envelopes;
}

Json serialize_time_series(const features::VariableValues& variable,
                           std::span<const double> x_values, Extent extent,
                           std::size_t max_points) {
  const auto present_indices = filter_to_vector(make_indices(x_values.size()), [&](std::size_t i) {
    return !std::isnan(x_values[i] + variable.values[i]);
  });
  const std::vector<double> values = gather(variable.values, present_indices);
  const auto plotted_indices = gather(present_indices, downsample(values, max_points));
  Json plot = serialize_variable_points(variable, plotted_indices);
  plot["places"] = gather(x_values, plotted_indices);
  plot["periods"] =
      present_indices.size() > max_points
          ? serialize_period_envelopes(values, gather(x_values, present_indices), extent)
          : Json::array();
  return plot;
}

}  // namespace

std::vector<Figure> make_time_series_figures(std::span<const features::VariableValues> variables,
                                             std::span<const double> times,
                                             bool has_several_stations) {
  if (variables.empty() || variables[0].values.empty()) return {};
  const bool has_time = !stats::drop_missing(times).empty();
  const auto x_values = map_to_vector(make_indices(variables[0].values.size()),
                                      [&](std::size_t i) { return has_time ? times[i] : i + 1.0; });
  const auto [first, last] = std::ranges::minmax(stats::drop_missing(x_values));
  const std::size_t max_points = std::clamp<std::size_t>(max_total_series_points / variables.size(),
                                                         50, max_points_per_series);
  const auto serialize_plot = [&](const features::VariableValues& variable) {
    return serialize_time_series(variable, x_values, {first, last}, max_points);
  };
  const std::size_t page_count =
      (variables.size() + max_plots_per_figure - 1) / max_plots_per_figure;
  const std::size_t plots_per_page =
      2 * ((variables.size() + 2 * page_count - 1) / (2 * page_count));
  return map_to_vector(make_indices(page_count), [&](std::size_t page) -> Figure {
    const auto remaining = variables.subspan(page * plots_per_page);
    return {fmt::format("Each variable {}{}.{}",
                        has_time ? "over time" : "in the order of the samples, which have no times",
                        page_count > 1 ? fmt::format(" ({} of {})", page + 1, page_count) : "",
                        has_several_stations ? " Several stations are shown together." : ""),
            {make_fixed_panel("histories",
                              {{"hasTime", has_time},
                               {"first", first},
                               {"last", last},
                               {"plots", map_to_json_array(remaining.first(std::min(
                                                               plots_per_page, remaining.size())),
                                                           serialize_plot)}})}};
  });
}

}  // namespace thalweg::document
