#include "analyses/study/report/figures/figure_data.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/figure_json.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/report/figures/shap_figure_data.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/downsample.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/density.hpp"
#include "document/geometry.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

// Each number takes about seven bytes.
constexpr std::size_t max_numbers_in_report = 450'000;

std::size_t compute_max_plotted_samples(const Analysis& analysis, std::size_t article_count) {
  std::size_t numbers_per_sample = 2 * max_plotted_inputs;
  for (const Trial* trial : list_plotted_trials(analysis))
    numbers_per_sample +=
        6 + get_shap_outputs(*trial).size() * std::min(trial->inputs.size(), max_plotted_inputs);
  return std::clamp<std::size_t>(max_numbers_in_report / article_count / numbers_per_sample, 30,
                                 1000);
}

document::Json serialize_distribution(const std::vector<double>& values_with_missing, bool is_log) {
  const std::vector<double> values = stats::drop_missing(values_with_missing);
  if (values.empty()) return {};
  const auto [grid_points, heights] = document::estimate_density(values, is_log);
  document::Json json = serialize_box_plot(stats::compute_box_plot(values));
  json["places"] = document::round_to_digits(grid_points, 5);
  json["heights"] = document::round_to_digits(heights, 3);
  return json;
}

// Fits the line in log space. On log axes a linear fit would appear curved, and a few large values
// would dominate it.
document::Agreement compute_log_agreement(const std::vector<double>& observed,
                                          const std::vector<double>& predicted) {
  const auto positive = filter_to_vector(make_indices(observed.size()), [&](std::size_t i) {
    return observed[i] > 0 && predicted[i] > 0;
  });
  return document::compute_agreement(stats::log_transform(gather(observed, positive)),
                                     stats::log_transform(gather(predicted, positive)));
}

// The plotted subset of a partition. All trials predict the same samples, so they share one subset.
class PlottedPartition {
 public:
  PlottedPartition(const Analysis& analysis, std::string_view partition, const PlottedShap& shap,
                   std::size_t max_samples)
      : analysis_(analysis),
        best_predictions_(get_predictions(get_best_trial(analysis), partition)),
        observed_(map_to_vector(get_partition_samples(analysis, partition), &Sample::observed)),
        is_skewed_(document::should_use_log_axis(observed_)),
        is_primary_(partition == get_primary_partition(analysis)),
        plotted_indices_(downsample(observed_, max_samples)) {
    // Prefer the samples that have SHAP values, so that clicking a point can show its explanation.
    std::vector<bool> is_explained(analysis.samples.size());
    for (const std::uint32_t sample : shap.samples()) is_explained[sample] = true;
    const auto explained = filter_to_vector(make_indices(observed_.size()), [&](std::size_t i) {
      return is_explained[best_predictions_.sample_indices[i]];
    });
    if (explained.size() > plotted_indices_.size() / 2 && observed_.size() > max_samples)
      plotted_indices_ = downsample(observed_, 4);
    plotted_indices_.append_range(explained);
    std::ranges::sort(plotted_indices_);
    plotted_indices_.erase(std::unique(plotted_indices_.begin(), plotted_indices_.end()),
                           plotted_indices_.end());
  }

  document::Json serialize_samples_and_distribution() const {
    document::Json json = serialize_plotted_samples(
        analysis_, gather(best_predictions_.sample_indices, plotted_indices_));
    json.update({{"title", format_partition_title(best_predictions_.partition)},
                 {"count", observed_.size()},
                 {"isSkewed", is_skewed_},
                 {"spread",
                  is_primary_ ? serialize_distribution(observed_, is_skewed_) : document::Json()}});
    return json;
  }

  document::Json serialize_fit(const Trial& trial) const {
    const Predictions& predictions = get_predictions(trial, best_predictions_.partition);
    const document::Agreement agreement =
        document::compute_agreement(observed_, predictions.predicted);
    const document::Agreement line =
        is_skewed_ ? compute_log_agreement(observed_, predictions.predicted) : agreement;
    const auto gather_plotted = [&](const std::vector<double>& values) {
      return values.empty() ? values
                            : document::round_to_digits(gather(values, plotted_indices_), 5);
    };
    return {{"predicted", gather_plotted(predictions.predicted)},
            {"lower", gather_plotted(predictions.lower)},
            {"upper", gather_plotted(predictions.upper)},
            {"spread", is_primary_ && trial.is_best_per_learner
                           ? serialize_distribution(predictions.predicted, is_skewed_)
                           : document::Json()},
            {"nse", ml::get_score_value(trial.scores, predictions.partition, "nse")},
            {"rmse", ml::get_score_value(trial.scores, predictions.partition, "rmse")},
            {"mae", ml::get_score_value(trial.scores, predictions.partition, "mae")},
            {"slope", line.slope},
            {"intercept", line.intercept},
            {"observedSd", agreement.observed_sd},
            {"predictedSd", agreement.predicted_sd},
            {"correlation", agreement.correlation},
            {"taylorX", agreement.taylor_x},
            {"taylorY", agreement.taylor_y}};
  }

 private:
  const Analysis& analysis_;
  const Predictions& best_predictions_;
  std::vector<double> observed_;
  bool is_skewed_, is_primary_;
  std::vector<std::size_t> plotted_indices_;
};

std::string format_inputs_title(const Analysis& analysis, const Trial& trial) {
  const std::string count = format_count(trial.inputs.size(), "input");
  const std::string set =
      analysis.input_sets.size() > 1 ? fmt::format("Set {}: ", trial.input_set) : "";
  return trial.selector.empty()
             ? set + count
             : fmt::format("{}{}, {}", set, get_selector_title(trial.selector), count);
}

}  // namespace

std::string serialize_figure_data(const Result& result, const Analysis& analysis,
                                  std::size_t article_count) {
  const std::size_t max_samples = compute_max_plotted_samples(analysis, article_count);
  const PlottedShap shap(analysis, max_samples);
  std::vector<PlottedPartition> partitions;
  if (!has_classes(analysis)) {  // Classification panels carry their own data.
    if (!list_holdout_partitions(analysis).empty())
      partitions.emplace_back(analysis, "train", shap, max_samples);
    partitions.emplace_back(analysis, get_primary_partition(analysis), shap, max_samples);
  }
  std::vector<const Trial*> trials = list_plotted_trials(analysis);
  for (const Trial& trial : analysis.trials) {
    if (!trial.preview_predictions.empty()) trials.push_back(&trial);
  }
  const auto serialize_model = [&](const Trial* trial) -> document::Json {
    return {{"name", trial->model},
            {"title", get_learner_title(result, *trial)},
            {"inputs", format_inputs_title(analysis, *trial)},
            {"label", format_trial_label(result, analysis, *trial)},
            {"best", std::ranges::find(trials, trial->model, &Trial::model) - trials.begin()},
            {"parts", document::map_to_json_array(partitions,
                                                  [&](const PlottedPartition& partition) {
                                                    return partition.serialize_fit(*trial);
                                                  })},
            {"shap", shap.serialize_shap(*trial)}};
  };
  return document::dump_json(
      {{"target", analysis.target.name},
       {"unit", analysis.target.unit},
       {"interval", result.interval_level},
       {"isSkewed",
        document::should_use_log_axis(map_to_vector(analysis.samples, &Sample::observed))},
       {"classes",
        has_classes(analysis) ? serialize_class_legend(analysis.classes) : document::Json()},
       {"parts", document::map_to_json_array(
                     partitions, &PlottedPartition::serialize_samples_and_distribution)},
       {"explained", shap.serialize_explained_samples()},
       {"models", document::map_to_json_array(trials, serialize_model)}});
}

}  // namespace thalweg::study
