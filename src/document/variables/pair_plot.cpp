#include <algorithm>
#include <cmath>

#include "base/subsample.hpp"
#include "document/panel.hpp"
#include "document/variables/variable_figures.hpp"
#include "document/variables/variable_points.hpp"

namespace thalweg::document {
namespace {

constexpr std::size_t max_total_pair_points = 12'000, max_points_per_pair = 1000,
                      histogram_bin_count = 20;

// Adds a histogram whose bins have equal width on the variable's axis (linear or log).
Json serialize_with_histogram(const features::VariableValues& variable,
                              std::span<const std::uint32_t> plotted_indices) {
  Json json = serialize_variable_points(variable, plotted_indices);
  const bool is_log = json["isLog"];
  const double min_value = json["least"], max_value = json["most"];
  const auto to_axis_position = [&](double value) {
    return is_log ? std::log(std::max(value, min_value) / min_value) : value - min_value;
  };
  std::vector<std::size_t> counts(histogram_bin_count), censored_counts(histogram_bin_count);
  for (std::size_t i = 0; i < variable.values.size(); ++i) {
    if (std::isnan(variable.values[i])) continue;
    const double fraction = max_value > min_value
                                ? to_axis_position(variable.values[i]) / to_axis_position(max_value)
                                : 0.5;
    const std::size_t bin =
        std::min<std::size_t>(fraction * histogram_bin_count, histogram_bin_count - 1);
    ++counts[bin];
    censored_counts[bin] += variable.is_censored[i];
  }
  json["counts"] = counts;
  json["censoredCounts"] = censored_counts;
  return json;
}

}  // namespace

Figure make_pair_plot(std::span<const features::VariableValues> variables) {
  if (variables.empty()) return {};
  variables = variables.first(std::min(variables.size(), max_pair_plot_variables));
  const std::size_t sample_count = variables[0].values.size();
  const std::size_t pair_count =
      std::max<std::size_t>(variables.size() * (variables.size() - 1) / 2, 1);
  const auto plotted_indices =
      subsample(sample_count, std::min(max_points_per_pair, max_total_pair_points / pair_count));
  const auto serialize_plot = [&](const features::VariableValues& variable) {
    return serialize_with_histogram(variable, plotted_indices);
  };
  return {
      variables.size() == 1
          ? "A histogram of the samples."
          : "Each variable against each other, and on the diagonal its histogram of all the "
            "samples. Skewed variables have log axes.",
      {make_fixed_panel("pairs", {{"count", sample_count},
                                  {"variables", map_to_json_array(variables, serialize_plot)}})}};
}

}  // namespace thalweg::document
