#include "analyses/study/report/figures/measurement_figures.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/figure_json.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/variable_values.hpp"
#include "base/downsample.hpp"
#include "document/geometry.hpp"
#include "document/variables/variable_figures.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_parallel_axes = 12, max_parallel_lines = 200, max_heat_map_variables = 24;

// Returns the indices (see get_variable) of the numeric variables that have readings: the target,
// the best trial's inputs by importance, then the others.
std::vector<std::size_t> rank_numeric_variables(const Analysis& analysis) {
  if (analysis.measurements.sample_indices.empty()) return {};
  std::vector<std::size_t> variable_indices{0};
  const Trial& best_trial = get_best_trial(analysis);
  for (const ShapImportance& importance : compute_shap_importances(best_trial))
    variable_indices.push_back(1 + best_trial.inputs[importance.position]);
  variable_indices.append_range(make_indices(analysis.measurements.values.size()));
  return filter_to_vector(
      get_unique_values(variable_indices, std::identity{}), [&](std::size_t variable_index) {
        return get_variable(analysis, variable_index).categories.empty() &&
               !stats::drop_missing(analysis.measurements.values[variable_index]).empty();
      });
}

document::Figure::Panel make_parallel_coordinates_panel(
    const Analysis& analysis, const std::vector<std::size_t>& variable_indices, bool is_held_out) {
  const SampledMeasurements& readings = analysis.measurements;
  const auto sample_indices =
      filter_to_vector(make_indices(readings.sample_indices.size()), [&](std::size_t i) {
        return analysis.samples[readings.sample_indices[i]].is_test == is_held_out;
      });
  const auto plotted_indices = gather(
      sample_indices, downsample(gather(readings.values[0], sample_indices), max_parallel_lines));
  const auto serialize_axis = [&](std::size_t variable_index) -> document::Json {
    const Variable& variable = get_variable(analysis, variable_index);
    const bool is_skewed = document::should_use_log_axis(readings.values[variable_index]);
    const auto [min_value, max_value] =
        std::ranges::minmax(filter_to_vector(readings.values[variable_index], [&](double value) {
          return is_skewed ? value > 0 : !std::isnan(value);
        }));
    return {{"name", document::append_unit(variable.name, variable.unit)},
            {"isSkewed", is_skewed},
            {"least", min_value},
            {"greatest", max_value},
            {"value", document::round_to_digits(
                          gather(readings.values[variable_index], plotted_indices), 5)}};
  };
  return document::make_fixed_panel(
      "profiles", {{"title", is_held_out ? "Held-out samples" : "Training samples"},
                   {"count", std::ranges::count(analysis.samples, is_held_out, &Sample::is_test)},
                   {"samples", serialize_plotted_samples(
                                   analysis, gather(readings.sample_indices, plotted_indices))},
                   {"axes", document::map_to_json_array(variable_indices, serialize_axis)}});
}

document::Figure make_parallel_coordinates_figure(
    const Analysis& analysis, const std::vector<std::size_t>& variable_indices) {
  if (variable_indices.size() < 2 || variable_indices.front() != 0) return {};
  document::Figure figure{
      fmt::format("A line for each sample across the variables, each scaled from its least to its "
                  "greatest value. The colour is the rank of the sample’s {}.",
                  analysis.target.name),
      {make_parallel_coordinates_panel(analysis, variable_indices, false)}};
  if (!list_holdout_partitions(analysis).empty())
    figure.panels.push_back(make_parallel_coordinates_panel(analysis, variable_indices, true));
  return figure;
}

document::Figure make_measurement_series_figure(
    const Analysis& analysis, std::span<const features::VariableValues> variables) {
  const std::vector<Sample> samples =
      gather(analysis.samples, analysis.measurements.sample_indices);
  const auto is_other_station = [&](const Sample& sample) {
    return sample.station != samples.front().station;
  };
  return document::make_time_series_figures(variables, map_to_vector(samples, &Sample::time),
                                            std::ranges::any_of(samples, is_other_station))
      .at(0);
}

// Uses Spearman's correlation for a subsample, because Pearson's r of skewed data depends on a few
// samples that the subsample may omit.
document::Figure make_correlation_heat_map(std::span<const features::VariableValues> variables,
                                           bool has_every_sample) {
  return document::make_correlation_figure(variables, features::compute_correlations(variables),
                                           has_every_sample
                                               ? document::CorrelationMethod::pearson
                                               : document::CorrelationMethod::spearman);
}

}  // namespace

document::Blocks make_measurement_figures(const Result& result, const Analysis& analysis) {
  const auto has_readings = [](const Analysis& other) {
    return !other.measurements.sample_indices.empty();
  };
  // The time series are the largest figure, and a report may have one for each of 12 groups.
  const std::size_t max_time_series =
      std::ranges::count_if(result.analyses, has_readings) > 3 ? 4 : 12;
  std::vector<std::size_t> variable_indices = rank_numeric_variables(analysis);
  if (variable_indices.empty()) return {};
  const std::size_t variable_count = variable_indices.size(),
                    sample_count = analysis.measurements.sample_indices.size();
  variable_indices.resize(std::min(variable_count, max_heat_map_variables));
  const auto variables = map_to_vector(variable_indices, [&](std::size_t variable_index) {
    return get_variable_values(analysis, variable_index);
  });
  const auto take_first = [&](std::size_t max_count) {
    return std::span(variables).first(std::min(variable_count, max_count));
  };
  const auto add_truncation_note = [&](document::Figure figure, std::size_t max_count) {
    if (variable_count > max_count)
      figure.caption += fmt::format(
          " These are {} of {} numeric variables, the weightiest in the chosen model first.",
          max_count, variable_count);
    if (sample_count < analysis.samples.size())
      figure.caption += fmt::format(" It rests on {} of the {} samples, evenly spread.",
                                    sample_count, analysis.samples.size());
    return figure;
  };
  variable_indices.resize(std::min(variable_count, max_parallel_axes));
  return {
      add_truncation_note(
          make_correlation_heat_map(variables, sample_count == analysis.samples.size()),
          max_heat_map_variables),
      document::CollapsibleSection{"Pair plots"},
      add_truncation_note(document::make_pair_plot(take_first(document::max_pair_plot_variables)),
                          document::max_pair_plot_variables),
      document::CollapsibleSection{"Each variable along the record"},
      add_truncation_note(make_measurement_series_figure(analysis, take_first(max_time_series)),
                          max_time_series),
      document::CollapsibleSection{"Each sample across the variables"},
      add_truncation_note(make_parallel_coordinates_figure(analysis, variable_indices),
                          max_parallel_axes)};
}

}  // namespace thalweg::study
