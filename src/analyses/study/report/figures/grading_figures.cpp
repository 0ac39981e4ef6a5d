#include "analyses/study/report/figures/grading_figures.hpp"

#include <fmt/core.h>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/figure_json.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/downsample.hpp"
#include "document/geometry.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_scatter_points = 500;

// Returns one panel per partition. `serialize_data` takes a trial and its evaluation on that
// partition.
std::vector<document::Figure::Panel> make_partition_panels(
    const GradingFigures& figures, const char* kind,
    const std::function<document::Json(const Trial&, const PartitionEvaluation&)>& serialize_data) {
  return map_to_vector(figures.partitions, [&](const std::string& partition) {
    return make_model_panel(kind, figures.analysis, [&](const Trial& trial) {
      document::Json json = serialize_data(trial, get_evaluation(trial, partition));
      json["model"] = format_trial_label(figures.result, figures.analysis, trial);
      json["part"] = format_partition_title(partition);
      return json;
    });
  });
}

document::Json serialize_ranking_curve(const RankingCurve& curve) {
  return {{"members", curve.member_count},
          {"others", curve.non_member_count},
          {"x", document::round_to_digits(curve.points.x, 7)},
          {"y", document::round_to_digits(curve.points.y, 4)}};
}

// All models share the samples, so the first variant holds the data of every model.
document::Figure::Panel make_scatter_panel(const Result& result, const Analysis& analysis,
                                           const std::string& partition) {
  const std::vector<double> observed =
      map_to_vector(get_partition_samples(analysis, partition), &Sample::observed);
  const std::vector<std::size_t> plotted_indices = downsample(observed, max_scatter_points);
  document::Json samples = serialize_plotted_samples(
      analysis,
      gather(get_predictions(get_best_trial(analysis), partition).sample_indices, plotted_indices));
  samples.update({{"title", format_partition_title(partition)},
                  {"count", observed.size()},
                  {"isSkewed", document::should_use_log_axis(observed)}});
  const auto serialize_fit = [&](const Trial* trial) -> document::Json {
    const std::vector<double>& predicted = get_predictions(*trial, partition).predicted;
    const document::Agreement agreement = document::compute_agreement(observed, predicted);
    return {{"label", format_trial_label(result, analysis, *trial)},
            {"predicted", document::round_to_digits(gather(predicted, plotted_indices), 5)},
            {"nse", ml::get_score_value(trial->scores, partition, "nse")},
            {"rmse", ml::get_score_value(trial->scores, partition, "rmse")},
            {"correlation", ml::get_score_value(trial->scores, partition, "r")},
            {"slope", agreement.slope},
            {"intercept", agreement.intercept}};
  };
  document::Figure::Panel panel = make_shared_model_panel("scatter_validation", analysis);
  panel.variants.at(0) = document::dump_json(
      {{"part", samples},
       {"fits", document::map_to_json_array(list_plotted_trials(analysis), serialize_fit)}});
  return panel;
}

}  // namespace

document::Figure GradingFigures::make_scatter_plots() const {
  if (partitions.size() < 2 || list_plotted_trials(analysis).empty()) return {};
  return {fmt::format("Predicted against observed {} in each set of held-out samples. Pearson’s r "
                      "ignores an offset or a wrong slope, which the dashed 1:1 line and NSE show.",
                      analysis.target.name),
          map_to_vector(partitions, [&](const std::string& partition) {
            return make_scatter_panel(result, analysis, partition);
          })};
}

document::Figure GradingFigures::make_confusion_matrices() const {
  const water::GradeScale& grades = analysis.grading.grades;
  if (grades.names.empty()) return {};
  return {
      "The grade of each estimate against that of its observation. A cell is shaded by its "
      "share of the row.",
      make_partition_panels(
          *this, "grade_confusion",
          [&](const Trial&, const PartitionEvaluation& evaluation) -> document::Json {
            return {{"names", grades.names}, {"counts", evaluation.confusion_matrices.front()}};
          })};
}

document::Figure GradingFigures::make_accuracy_profiles() const {
  if (!analysis.grading.limit) return {};
  return {
      fmt::format("Cumulative accuracy profiles: going through the samples from the worst "
                  "estimate, how many are found of those that breach the limit ({}). The accuracy "
                  "ratio is 1 for the perfect order and 0 for a random one.",
                  describe_limit(analysis)),
      make_partition_panels(*this, "accuracy_profile",
                            [&](const Trial&, const PartitionEvaluation& evaluation) {
                              const RankingCurve& profile = evaluation.limit.accuracy_profile;
                              document::Json json = serialize_ranking_curve(profile);
                              json["ratio"] = profile.score;
                              return json;
                            })};
}

document::Figure GradingFigures::make_calibration_curves() const {
  const std::vector<double>& probabilities =
      get_predictions(get_best_trial(analysis), partitions.front()).exceedance_probability;
  if (probabilities.empty() || std::isnan(probabilities.front())) return {};
  return {
      fmt::format("The predicted chance of breaching the limit ({}) against how often it was "
                  "breached. A chance can be taken at its word where the curve lies on the "
                  "dashed line. Each dot is a tenth of the scale that holds at least {} samples.",
                  describe_limit(analysis), min_calibration_bin_size),
      make_partition_panels(
          *this, "reliability",
          [&](const Trial&, const PartitionEvaluation& evaluation) -> document::Json {
            const document::Json line =
                serialize_calibration_curve(0, evaluation.limit.calibration);
            return {{"legend",
                     serialize_class_legend(
                         {.names = {"Breach: " + format_partition_title(evaluation.partition)}})},
                    {"lines", document::Json::array({line})},
                    {"rules", document::Json::array()}};
          })};
}

document::Figure GradingFigures::make_enrichment_plots(std::size_t set_index) const {
  const SampleSet& set = analysis.grading.sets.at(set_index);
  return {
      fmt::format("Enrichment of the samples with {}. From the highest estimate down, the score "
                  "rises at each of them, which the barcode marks, and falls at each other sample. "
                  "The permutation p-value allows for serial dependence.",
                  set.name),
      make_partition_panels(
          *this, "enrichment", [&](const Trial& trial, const PartitionEvaluation& evaluation) {
            const RankingCurve& curve = evaluation.enrichments.at(set_index);
            document::Json json = serialize_ranking_curve(curve);
            json.update({{"set", set.name},
                         {"bars", document::round_to_digits(curve.barcode, 2)},
                         {"score", curve.score},
                         {"p", ml::get_score_value(trial.scores, evaluation.partition,
                                                   "enrichment_p:" + set.name)}});
            return json;
          })};
}

}  // namespace thalweg::study
