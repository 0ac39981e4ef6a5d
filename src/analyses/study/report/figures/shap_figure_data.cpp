#include "analyses/study/report/figures/shap_figure_data.hpp"

#include <algorithm>

#include "analyses/study/report/figures/figure_json.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/downsample.hpp"
#include "base/sequence.hpp"
#include "document/geometry.hpp"

namespace thalweg::study {
namespace {

std::vector<std::size_t> list_plotted_positions(const Trial& trial) {
  auto positions = map_to_vector(compute_shap_importances(trial), &ShapImportance::position);
  truncate_to(positions, max_plotted_inputs);
  return positions;
}

}  // namespace

PlottedShap::PlottedShap(const Analysis& analysis, std::size_t max_samples) : analysis_(analysis) {
  const Trial& best_trial = get_best_trial(analysis);
  const std::span<const ShapValues> outputs = get_shap_outputs(best_trial);
  const std::vector<std::uint32_t>& explained = outputs.front().sample_indices;
  explained_indices_ = downsample(
      map_to_vector(explained, [&](std::size_t i) { return analysis.samples[i].observed; }),
      max_samples);
  samples_ = gather(explained, explained_indices_);
  if (!best_trial.example_shap.empty())
    samples_.append_range(best_trial.example_shap.front().sample_indices);
}

std::vector<double> PlottedShap::gather_plotted(
    const Trial& trial, std::size_t output, std::size_t position,
    std::vector<std::vector<double>> ShapValues::* lists) const {
  std::vector<double> plotted =
      gather((get_shap_outputs(trial)[output].*lists)[position], explained_indices_);
  if (!trial.example_shap.empty())
    plotted.append_range((trial.example_shap[output].*lists)[position]);
  return plotted;
}

document::Json PlottedShap::serialize_input(const Trial& trial, std::size_t position) const {
  const auto is_substituted = [&](const ShapValues& shap, std::size_t index) {
    return !shap.censored_indices.empty() &&
           std::ranges::binary_search(shap.censored_indices[position], index);
  };
  const auto censored = filter_to_vector(make_indices(samples_.size()), [&](std::size_t i) {
    return i < explained_indices_.size()
               ? is_substituted(get_shap_outputs(trial).front(), explained_indices_[i])
               : is_substituted(trial.example_shap.front(), i - explained_indices_.size());
  });
  const Variable& input = get_trial_input(analysis_, trial, position);
  const std::vector<double> values = gather_plotted(trial, 0, position, &ShapValues::values);
  const auto [min_value, max_value] = document::compute_robust_extent(values);
  return {{"name", input.name},
          {"unit", input.unit},
          {"categories", input.categories},
          {"isSkewed", document::should_use_log_axis(values)},
          {"usual", {min_value, max_value}},
          {"value", document::round_to_digits(values, 6)},
          {"censored", censored}};
}

document::Json PlottedShap::serialize_explained_samples() const {
  document::Json json = serialize_plotted_samples(analysis_, samples_),
                 inputs = document::Json::object();
  for (const Trial* trial : list_plotted_trials(analysis_)) {
    for (const std::size_t position : list_plotted_positions(*trial)) {
      document::Json& input = inputs[std::to_string(trial->inputs[position])];
      if (input.is_null()) input = serialize_input(*trial, position);
    }
  }
  json["isHeldOut"] = document::map_to_json_array(
      samples_, [&](std::size_t i) { return analysis_.samples[i].is_test; });
  json["count"] = get_shap_outputs(get_best_trial(analysis_)).front().sample_indices.size();
  json["drawn"] = explained_indices_.size();
  json["inputs"] = std::move(inputs);
  return json;
}

document::Json PlottedShap::serialize_output(const Trial& trial, std::size_t output,
                                             const std::vector<std::size_t>& positions) const {
  const ShapValues& shap = get_shap_outputs(trial)[output];
  std::vector<double> totals(samples_.size(), shap.base);
  for (const std::size_t position : make_indices(trial.inputs.size())) {
    std::ranges::transform(totals,
                           gather_plotted(trial, output, position, &ShapValues::contributions),
                           totals.begin(), std::plus{});
  }
  const auto get_importance = [&](std::size_t position) {
    return compute_mean_absolute(shap.contributions[position]);
  };
  const auto get_contributions = [&](std::size_t position) {
    return document::round_to_digits(
        gather_plotted(trial, output, position, &ShapValues::contributions), 4);
  };
  const auto get_interactions = [&](const std::vector<double>& magnitudes) {
    return document::round_to_digits(gather(magnitudes, positions), 4);
  };
  return {{"base", shap.base},
          {"total", document::round_to_digits(totals, 6)},
          {"importance", document::map_to_json_array(positions, get_importance)},
          {"shap", document::map_to_json_array(positions, get_contributions)},
          {"interactions", shap.interactions.empty()
                               ? document::Json()
                               : document::map_to_json_array(gather(shap.interactions, positions),
                                                             get_interactions)}};
}

document::Json PlottedShap::serialize_shap(const Trial& trial) const {
  const std::vector<std::size_t> positions = list_plotted_positions(trial);
  if (positions.empty()) return {};
  const ShapValues& first = get_shap_outputs(trial).front();
  return {{"method", first.method},
          {"standardError", first.standard_error},
          {"inputCount", trial.inputs.size()},
          {"inputs", gather(trial.inputs, positions)},
          {"outputs", document::map_to_json_array(
                          make_indices(get_shap_outputs(trial).size()), [&](std::size_t output) {
                            return serialize_output(trial, output, positions);
                          })}};
}

}  // namespace thalweg::study
