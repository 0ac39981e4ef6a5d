#include "analyses/study/report/files/evaluation_json.hpp"

#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "document/geometry.hpp"

namespace thalweg::study {
namespace {

constexpr int curve_digits = 3, error_digits = 4;

// Returns one field of each of `items`, rounded to `digits` significant digits.
template <class Item>
std::vector<double> round_field(const std::vector<Item>& items, double Item::* field,
                                int digits = curve_digits) {
  return document::round_to_digits(map_to_vector(items, field), digits);
}

document::Json serialize_calibration(const std::vector<ml::CalibrationBin>& bins) {
  return {{"predicted", round_field(bins, &ml::CalibrationBin::predicted)},
          {"observed", round_field(bins, &ml::CalibrationBin::observed)}};
}

document::Json serialize_class_curves(const ClassCurves& curves) {
  return {{"true_positive_rate", round_field(curves.roc, &ml::RocPoint::true_positive_rate)},
          {"false_positive_rate", round_field(curves.roc, &ml::RocPoint::false_positive_rate)},
          {"precision", round_field(curves.roc, &ml::RocPoint::precision)},
          {"calibration", serialize_calibration(curves.calibration)}};
}

document::Json serialize_curve_points(const RankingCurve& curve, int x_digits) {
  return {{"x", document::round_to_digits(curve.points.x, x_digits)},
          {"y", document::round_to_digits(curve.points.y, curve_digits)}};
}

document::Json serialize_enrichment(const RankingCurve& curve) {
  constexpr int rank_digits = 10;  // The x values are ranks, which must stay exact.
  return serialize_curve_points(curve, rank_digits);
}

document::Json serialize_limit_evaluation(const LimitEvaluation& limit) {
  return {{"breaches", limit.exceedances.positive_count},
          {"missed", limit.exceedances.get_false_negative_count()},
          {"false_alarms", limit.exceedances.get_false_positive_count()},
          {"accuracy_profile", serialize_curve_points(limit.accuracy_profile, curve_digits)},
          {"calibration", serialize_calibration(limit.calibration)}};
}

document::Json serialize_group_columns(const std::vector<ErrorGroup>& groups) {
  return {{"name", map_to_vector(groups, &ErrorGroup::name)},
          {"count", map_to_vector(groups, &ErrorGroup::sample_count)},
          {"minimum", round_field(groups, &ErrorGroup::min_observed, error_digits)},
          {"maximum", round_field(groups, &ErrorGroup::max_observed, error_digits)},
          {"bias", round_field(groups, &ErrorGroup::bias, error_digits)},
          {"rmse", round_field(groups, &ErrorGroup::rmse, error_digits)}};
}

document::Json serialize_error_groups(const ErrorGroups& groups) {
  return {{"by_season", serialize_group_columns(groups.by_season)},
          {"by_concentration", serialize_group_columns(groups.by_concentration)},
          {"by_station", serialize_group_columns(groups.by_station)}};
}

}  // namespace

document::Json serialize_evaluation(const Analysis& analysis, const Trial& trial) {
  const TrialEvaluation& evaluation = trial.evaluation;
  document::Json json;
  for (const PartitionEvaluation& partition : evaluation.partitions) {
    if (!partition.confusion_matrices.empty())
      json["confusion"][partition.partition] = partition.confusion_matrices;
  }
  if (!is_best_trial(analysis, trial)) return json;
  if (has_classes(analysis)) {
    json["class_curves"] =
        document::map_to_json_array(evaluation.class_curves, serialize_class_curves);
    return json;
  }
  const PartitionEvaluation& primary = get_evaluation(trial, get_primary_partition(analysis));
  if (analysis.grading.limit) json["limit"] = serialize_limit_evaluation(primary.limit);
  json["enrichments"] = document::map_to_json_array(primary.enrichments, serialize_enrichment);
  json["error_groups"] = serialize_error_groups(evaluation.error_groups);
  return json;
}

}  // namespace thalweg::study
