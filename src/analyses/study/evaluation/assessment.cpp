#include "analyses/study/evaluation/assessment.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/study/evaluation/ratings.hpp"
#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/evaluation/station_results.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {
namespace {

// A fit at or below this value is reported as "rough".
constexpr double max_rough_fit = 0.5;
// A regression model is degraded only if both thresholds are reached. A larger error alone may be
// due to higher concentrations, and a lower fit alone to a lower target variance.
constexpr double min_degraded_error_ratio = 1.5, min_degraded_fit_drop = 0.2;
// The corresponding threshold for classification: the drop in sensitivity.
constexpr double min_degraded_sensitivity_drop = 0.1;
// A validation with fewer samples (for classification, fewer positives) cannot establish a poor
// fit.
constexpr std::size_t min_validation_sample_count = 5;
// With fewer samples, one sample often has most of the squared error by chance.
constexpr std::size_t min_samples_for_dominant_error = 10;

std::optional<DominantError> find_dominant_error(const Analysis& analysis,
                                                 std::string_view partition) {
  const Comparison* comparison = find_comparison(analysis, partition);
  const Trial& best_trial = get_best_trial(analysis);
  const Predictions& predictions = get_predictions(best_trial, partition);
  if (comparison == nullptr || predictions.sample_indices.size() < min_samples_for_dominant_error)
    return {};
  const auto [sample, fraction] = comparison->largest_error;
  if (std::isnan(fraction) || fraction <= 0.5) return {};
  const auto sample_count = static_cast<double>(predictions.sample_indices.size());
  // The error is derived from the scores, because they measure a censored result's error as the
  // distance from its interval.
  const double error = ml::get_score_value(best_trial.scores, partition, "rmse") *
                       std::sqrt(fraction * sample_count);
  const double total_error =
      ml::get_score_value(best_trial.scores, partition, "mae") * sample_count;
  const auto index =
      std::ranges::find(predictions.sample_indices, sample) - predictions.sample_indices.begin();
  return DominantError{sample, fraction, predictions.predicted.at(index),
                       std::max(total_error - error, 0.0) / (sample_count - 1)};
}

double compute_network_fit(const Analysis& analysis, std::string_view partition,
                           const StationSummary& stations) {
  if (stations.has_representative_nse()) return stations.median_nse;
  const Skill* skill = find_skill_over(analysis, partition, "mean");
  return skill == nullptr ? missing_value : 1 - std::pow(1 - skill->value, 2);
}

PartitionAssessment assess_partition(const Analysis& analysis, const std::string& partition) {
  PartitionAssessment assessment{.partition = partition,
                                 .stations = compute_station_results(analysis, partition),
                                 .dominant_error = find_dominant_error(analysis, partition)};
  assessment.station_summary = summarize_stations(assessment.stations);
  if (is_network(analysis, partition)) {
    assessment.fit = compute_network_fit(analysis, partition, assessment.station_summary);
    assessment.typical_error = assessment.station_summary.median_mae;
  } else {
    const std::vector<ml::Score>& scores = get_best_trial(analysis).scores;
    assessment.fit = ml::get_score_value(scores, partition, get_fit_metric(analysis).name);
    assessment.typical_error = ml::get_score_value(scores, partition, "mae");
  }
  return assessment;
}

SkillStatus get_naive_skill_status(const Analysis& analysis, std::string_view partition) {
  const Skill* skill = find_naive_skill(analysis, partition);
  return skill == nullptr ? SkillStatus::untested : skill->status;
}

ValidationStatus compare_with_baseline(const Analysis& analysis, std::string_view partition) {
  const SkillStatus status = get_naive_skill_status(analysis, partition);
  if (status == SkillStatus::none) return ValidationStatus::worse_than_baseline;
  return status == SkillStatus::shown ? ValidationStatus::passed : ValidationStatus::not_shown;
}

ValidationStatus assess_numeric_validation(const Analysis& analysis, std::string_view partition) {
  if (get_predictions(get_best_trial(analysis), partition).sample_indices.size() <
      min_validation_sample_count)
    return ValidationStatus::not_shown;
  const PartitionAssessment& validation = get_assessment(analysis, partition);
  const PartitionAssessment& reference =
      get_assessment(analysis, get_reference_partition(analysis));
  const double fit = validation.fit;
  if (validation.typical_error / reference.typical_error >= min_degraded_error_ratio &&
      fit <= reference.fit - min_degraded_fit_drop)
    return ValidationStatus::degraded;
  const ValidationStatus status = compare_with_baseline(analysis, partition);
  return fit < 0 && status != ValidationStatus::worse_than_baseline ? ValidationStatus::no_fit
                                                                    : status;
}

ValidationStatus assess_class_validation(const Analysis& analysis, std::string_view partition) {
  const ml::DetectionCounts counts = get_detections(analysis, get_best_trial(analysis), partition);
  const ValidationStatus status = compare_with_baseline(analysis, partition);
  // With too few positives, a lower log loss does not show that positives would be detected.
  if (counts.positive_count < min_validation_sample_count)
    return std::min(status, ValidationStatus::not_shown);
  const double expected =
      get_detections(analysis, get_best_trial(analysis), get_reference_partition(analysis))
          .get_sensitivity();
  const auto [lower, upper] = counts.get_sensitivity_interval();
  if (upper < expected && counts.get_sensitivity() <= expected - min_degraded_sensitivity_drop)
    return ValidationStatus::degraded;
  if (counts.get_sensitivity() <= counts.get_flagged_fraction()) return ValidationStatus::no_fit;
  return lower > counts.get_flagged_fraction() ? status
                                               : std::min(status, ValidationStatus::not_shown);
}

// Returns a sort key that is lower where the best trial performs worse on `partition`.
double get_validation_rank(const Analysis& analysis, std::string_view partition) {
  const double rank =
      has_classes(analysis)
          ? get_detections(analysis, get_best_trial(analysis), partition).get_sensitivity()
          : -get_assessment(analysis, partition).typical_error;
  return std::fmin(rank, HUGE_VAL);
}

std::vector<ValidationAssessment> assess_validations(const Analysis& analysis) {
  std::vector<ValidationAssessment> validations;
  validations.reserve(analysis.external_test_names.size());
  for (const std::string& partition : analysis.external_test_names) {
    validations.push_back({partition, has_classes(analysis)
                                          ? assess_class_validation(analysis, partition)
                                          : assess_numeric_validation(analysis, partition)});
  }
  std::ranges::stable_sort(validations, {}, [&](const ValidationAssessment& validation) {
    return std::pair(validation.status, get_validation_rank(analysis, validation.partition));
  });
  return validations;
}

// Sets the skill status and reliability, from the partitions and validations already assessed.
void assess_reliability(const Analysis& analysis, Assessment& assessment) {
  const std::string_view partition = get_primary_partition(analysis);
  assessment.skill_status = get_naive_skill_status(analysis, partition);
  if (assessment.skill_status != SkillStatus::shown) return;
  const double fit = get_assessment(analysis, partition).fit;
  bool has_good_fit = fit > max_rough_fit;
  if (has_classes(analysis)) {
    const ml::DetectionCounts counts =
        get_detections(analysis, get_best_trial(analysis), partition);
    has_good_fit = counts.get_sensitivity() > counts.get_flagged_fraction();
    if (counts.positive_count == 0) assessment.skill_status = SkillStatus::not_shown;
  } else if (!std::isfinite(fit)) {
    assessment.skill_status = SkillStatus::not_shown;
  }
  assessment.is_reliable = has_good_fit && assessment.has_passed_validations();
}

}  // namespace

void assess_analysis(Analysis& analysis) {
  Assessment& assessment = analysis.assessment = {};
  for (const Predictions& predictions : get_best_trial(analysis).predictions)
    assessment.partitions.push_back(assess_partition(analysis, predictions.partition));
  assessment.validations = assess_validations(analysis);
  assess_reliability(analysis, assessment);

  const std::string_view partition = get_primary_partition(analysis);
  const PartitionAssessment& primary = get_assessment(analysis, partition);
  // A network's fit is a median over its stations, so one sample cannot determine it.
  assessment.is_rough =
      primary.fit <= max_rough_fit && (is_network(analysis, partition) || !primary.dominant_error);
  assessment.has_selection_bias =
      partition == get_selection_partition(analysis) && count_selectable_trials(analysis) > 1;
  assessment.has_ratings = do_ratings_apply(analysis);
}

}  // namespace thalweg::study
