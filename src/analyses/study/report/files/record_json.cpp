#include "analyses/study/report/files/record_json.hpp"
#include "analyses/study/report/files/verdict_json.hpp"

namespace thalweg::study {
namespace {

document::Json serialize_rating(const Selection::FeatureScore& rating) {
  return {{"input", rating.input},
          {"score", rating.score},
          {"is_kept", rating.is_selected},
          {"folds_kept", rating.selected_fold_count}};
}

document::Json serialize_largest_error(const LargestError& error) {
  return {{"sample", error.sample}, {"fraction", error.fraction}};
}

}  // namespace

document::Json serialize_summary(const PartitionStatistics& summary) {
  return {{"part", summary.partition},
          {"count", summary.count},
          {"censored", summary.censored_count},
          {"mean", summary.mean},
          {"maximum", summary.maximum},
          {"minimum", summary.minimum},
          {"sd", summary.sd},
          {"cv", summary.cv},
          {"correlation", summary.correlation}};
}

document::Json serialize_variable(const Variable& variable) {
  return {{"name", variable.name},
          {"unit", variable.unit},
          {"categories", variable.categories},
          {"summaries", document::map_to_json_array(variable.summaries, serialize_summary)},
          {"determinand", variable.determinand},
          {"turnaround", variable.turnaround},
          {"guideline", variable.guideline}};
}

document::Json serialize_excluded_column(const ExcludedColumn& excluded) {
  return {{"column", excluded.column}, {"reason", excluded.reason}};
}

document::Json serialize_excluded_input(const ExcludedInput& input) {
  return {{"column", input.column},      {"reason", input.reason},
          {"cause", input.cause},        {"correlation", input.correlation},
          {"count", input.sample_count}, {"row_filter", input.row_filter}};
}

document::Json serialize_preprocessing(const features::PreprocessingOptions& preprocessing) {
  return {{"impute", preprocessing.impute},
          {"encode", preprocessing.encode},
          {"scale", preprocessing.scale},
          {"transform", preprocessing.transform}};
}

document::Json serialize_readings(const SampledMeasurements& readings) {
  return {{"samples", readings.sample_indices},
          {"values", readings.values},
          {"censored", readings.censored_indices}};
}

document::Json serialize_importance(const FeatureImportance& importance) {
  return {{"gain", importance.gain}, {"permutation", importance.permutation}};
}

document::Json serialize_classes(const ClassificationInfo& classes) {
  return {{"names", classes.names},
          {"thresholds", classes.thresholds},
          {"concern", classes.positive_class},
          {"rule", classes.rule},
          {"other_rules", classes.other_rules},
          {"sensitivity", classes.sensitivity},
          {"threshold", classes.threshold}};
}

document::Json serialize_grades(const water::GradeScale& grades) {
  return {{"thresholds", grades.thresholds},
          {"names", grades.names},
          {"threshold_is_in_upper", grades.is_lower_bound_inclusive}};
}

document::Json serialize_range(const water::Range& range) {
  return {{"lower", range.lower}, {"upper", range.upper}};
}

document::Json serialize_selection(const Selection& selection) {
  return {{"selector", selection.selector},
          {"input_set", selection.input_set},
          {"ratings", document::map_to_json_array(selection.feature_scores, serialize_rating)}};
}

document::Json serialize_skill(const Skill& skill) {
  return {{"trial", skill.trial},
          {"value", skill.value},
          {"lower", skill.lower},
          {"upper", skill.upper},
          {"skill_status", get_skill_status_key(skill.status)}};
}

document::Json serialize_comparison(const Comparison& comparison) {
  return {
      {"part", comparison.partition},
      {"best_baseline", comparison.best_baseline},
      {"skills", document::map_to_json_array(comparison.skills, serialize_skill)},
      {"station_skills", document::map_to_json_array(comparison.station_skills, serialize_skill)},
      {"largest_error", serialize_largest_error(comparison.largest_error)}};
}

document::Json serialize_skipped(const SkippedAnalysis& skipped) {
  return {{"target", skipped.target},
          {"group", skipped.group},
          {"split", skipped.split},
          {"reason", skipped.reason}};
}

}  // namespace thalweg::study
