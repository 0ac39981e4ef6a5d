#include "analyses/study/evaluation/trial_evaluation.hpp"

#include <cmath>

#include "analyses/study/evaluation/error_groups.hpp"
#include "analyses/study/evaluation/ratings.hpp"
#include "analyses/study/result_queries.hpp"
#include "analyses/study/run/grading.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

// The resolution of the stored curves.
constexpr double min_roc_step = 0.01;
constexpr std::size_t max_curve_points = 200, max_barcode_bars = 300;

std::vector<ml::ConfusionMatrix> compute_confusion_matrices(const Analysis& analysis,
                                                            const Predictions& predictions) {
  const std::vector<double> observed = get_observed_values(analysis, predictions);
  if (has_classes(analysis)) {
    const std::size_t class_count = analysis.classes.names.size();
    std::vector<ml::ConfusionMatrix> matrices{
        ml::compute_confusion_matrix(observed, predictions.predicted, class_count)};
    for (const std::vector<double>& labels : predictions.labels_by_rule)
      matrices.push_back(ml::compute_confusion_matrix(observed, labels, class_count));
    return matrices;
  }
  const water::GradeScale& grades = analysis.grading.grades;
  if (grades.names.empty()) return {};
  const auto get_grade = [&](double value) -> double { return grades.get_grade_index(value); };
  return {ml::compute_confusion_matrix(map_to_vector(observed, get_grade),
                                       map_to_vector(predictions.predicted, get_grade),
                                       grades.names.size())};
}

std::vector<ClassCurves> compute_class_curves(const Analysis& analysis,
                                              const Predictions& predictions) {
  const std::size_t class_count = analysis.classes.names.size();
  const std::vector<double> observed = get_observed_values(analysis, predictions);
  return map_to_vector(make_indices(class_count), [&](std::size_t class_index) {
    const auto labels = map_to_vector(make_indices(observed.size()), [&](std::size_t i) {
      return ml::ScoredLabel{predictions.probabilities[i * class_count + class_index],
                             observed[i] == class_index};
    });
    return ClassCurves{ml::compute_roc_curve(labels, min_roc_step),
                       ml::compute_calibration_curve(labels, min_calibration_bin_size)};
  });
}

LimitEvaluation evaluate_against_limit(const Analysis& analysis, const Predictions& predictions) {
  const std::optional<water::Range>& limit = analysis.grading.limit;
  if (!limit) return {};
  const auto get_label = [&](double value) { return limit->contains(value) ? 0.0 : 1.0; };
  const auto observed = map_to_vector(get_observed_values(analysis, predictions), get_label);
  const ml::ConfusionMatrix confusion =
      ml::compute_confusion_matrix(observed, map_to_vector(predictions.predicted, get_label), 2);
  const ml::Ranking ranking = rank_by_exceedance(analysis, predictions);
  const auto [member_count, non_member_count] = ranking.steps().back();
  std::vector<ml::ScoredLabel> labels;
  for (const std::size_t i : make_indices(predictions.exceedance_probability.size())) {
    const double probability = predictions.exceedance_probability[i];
    if (!std::isnan(probability)) labels.push_back({probability, observed[i] == 1});
  }
  return {.exceedances = ml::count_detections(confusion, 1),
          .accuracy_profile = {member_count, non_member_count, ranking.compute_accuracy_ratio(),
                               ml::compute_accuracy_profile(ranking, max_curve_points)},
          .calibration = ml::compute_calibration_curve(labels, min_calibration_bin_size)};
}

RankingCurve compute_enrichment_curve(const SampleSet& set, const Predictions& predictions) {
  const ml::Ranking ranking = rank_by_prediction(set, predictions);
  const auto [member_count, non_member_count] = ranking.steps().back();
  return {member_count, non_member_count, ranking.compute_enrichment(),
          ml::compute_running_scores(ranking, max_curve_points),
          ml::compute_barcode(ranking, max_barcode_bars)};
}

PartitionEvaluation evaluate_partition(const Analysis& analysis, const Predictions& predictions) {
  const auto compute_curve = [&](const SampleSet& set) {
    return compute_enrichment_curve(set, predictions);
  };
  return {predictions.partition, compute_confusion_matrices(analysis, predictions),
          evaluate_against_limit(analysis, predictions),
          map_to_vector(analysis.grading.sets, compute_curve)};
}

}  // namespace

TrialEvaluation evaluate_trial(const Analysis& analysis, const Trial& trial) {
  TrialEvaluation evaluation{.ratings = rate_trial(analysis, trial)};
  for (const Predictions& predictions : trial.predictions) {
    evaluation.partitions.push_back(evaluate_partition(analysis, predictions));
    if (predictions.partition != get_primary_partition(analysis)) continue;
    if (has_classes(analysis)) {
      evaluation.class_curves = compute_class_curves(analysis, predictions);
    } else {
      evaluation.error_groups = compute_error_groups(analysis, predictions);
    }
  }
  return evaluation;
}

}  // namespace thalweg::study
