#include "analyses/study/report/files/verdict_json.hpp"

#include <utility>

#include "analyses/study/report/verdict/summary_context.hpp"
#include "base/sequence.hpp"
#include "document/geometry.hpp"

namespace thalweg::study {
namespace {

const char* get_status_key(ValidationStatus status) {
  switch (status) {
    case ValidationStatus::degraded:
      return "degraded";
    case ValidationStatus::no_fit:
      return "no_fit";
    case ValidationStatus::worse_than_baseline:
      return "worse_than_baseline";
    case ValidationStatus::not_shown:
      return "not_shown";
    case ValidationStatus::passed:
      return "passed";
  }
  std::unreachable();
}

document::Json serialize_validation(const ValidationAssessment& validation) {
  return {{"part", validation.partition},
          {"status", get_status_key(validation.status)},
          {"has_failed", validation.has_failed()}};
}

document::Json serialize_station_summary(const StationSummary& stations) {
  if (stations.station_count == 0) return {};
  return {{"count", stations.station_count},
          {"better_count", stations.better_count},
          {"median_mae", stations.median_mae},
          {"median_nse", stations.median_nse}};
}

document::Json serialize_dominant_error(const std::optional<DominantError>& error) {
  if (!error) return {};
  return {{"sample", error->sample},
          {"fraction", error->fraction},
          {"predicted", error->predicted},
          {"remaining_mae", error->remaining_mae}};
}

document::Json serialize_partition_assessment(const PartitionAssessment& assessment) {
  const auto skills = map_to_vector(assessment.stations, &StationResult::skill);
  return {{"part", assessment.partition},
          {"fit", assessment.fit},
          {"typical_error", assessment.typical_error},
          {"dominant_error", serialize_dominant_error(assessment.dominant_error)},
          {"by_station",
           {{"station", map_to_vector(assessment.stations, &StationResult::station)},
            {"skill", document::round_to_digits(skills, 4)}}}};
}

document::Json serialize_correlated_pair(const CorrelatedPair& pair) {
  return {{"names", document::Json::array({pair.first, pair.second})},
          {"correlation", pair.correlation}};
}

}  // namespace

const char* get_skill_status_key(SkillStatus status) {
  switch (status) {
    case SkillStatus::untested:
      return "untested";
    case SkillStatus::none:
      return "none";
    case SkillStatus::not_shown:
      return "not_shown";
    case SkillStatus::shown:
      return "shown";
  }
  std::unreachable();
}

document::Json serialize_verdict(const Result& result, const Analysis& analysis) {
  const SummaryContext context{result, analysis};
  const Assessment& assessment = context.assessment;
  const Skill* naive_skill = find_naive_skill(analysis, context.partition);
  return {
      {"headline", write_headline(context)},
      {"part", context.partition},
      {"skill_status", get_skill_status_key(assessment.skill_status)},
      {"naive_baseline",
       naive_skill == nullptr ? document::Json() : document::Json(naive_skill->trial)},
      {"fit", context.primary.fit},
      {"is_reliable", assessment.is_reliable},
      {"is_rough", assessment.is_rough},
      {"parts", document::map_to_json_array(assessment.partitions, serialize_partition_assessment)},
      {"correlated_inputs",
       document::map_to_json_array(analysis.correlated_pairs, serialize_correlated_pair)},
      {"stations", serialize_station_summary(context.primary.station_summary)},
      {"validations", document::map_to_json_array(assessment.validations, serialize_validation)}};
}

}  // namespace thalweg::study
