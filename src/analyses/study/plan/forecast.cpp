#include "analyses/study/plan/forecast.hpp"

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/temporal/duration.hpp"
#include "ml/learners/registry.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

// Returns the median age of the last result known `lead_seconds` before a sample, which exceeds
// `lead_seconds` if sampling is sparse. Returns NaN if no sample has an earlier result.
double compute_median_lead_time(const AnalysisPlan& plan, double lead_seconds) {
  const dataset::Dataset& dataset = plan.config.dataset;
  const features::Timeline timeline{
      gather(dataset.time->values, plan.rows),
      map_to_vector(plan.rows, [&](RowIndex row) { return dataset.stations.group_indices[row]; })};
  const features::Series series({.values = timeline.times}, timeline, true);
  return lead_seconds +
         stats::compute_sample_quantile(stats::drop_missing(features::compute_reading_ages(
                                            {.lag_seconds = lead_seconds}, series, timeline)),
                                        0.5);
}

// Returns a list such as "the linear one, AdaBoost and NGBoost".
std::string list_learners_without_offset() {
  std::vector<std::string> names{fmt::format("the {} one", ml::get_baseline_learner_traits().name)};
  for (const ml::LearnerTraits& traits : ml::list_learner_traits()) {
    if (!traits.uses_offset && traits.role != ml::LearnerRole::baseline)
      names.emplace_back(traits.title);
  }
  return join(std::span(names).first(names.size() - 1)) + " and " + names.back();
}

}  // namespace

void validate_forecast_split(const StudyConfig& config, model_selection::SplitRule::Kind kind) {
  if (config.dataset.temporal_features.horizon() == 0) return;
  if (config.dataset.time == nullptr)
    throw_input_error("{} has too few different times to forecast from. Leave out --horizon.",
                      config.table().source);
  if (kind == model_selection::SplitRule::Kind::order)
    throw_input_error(
        "--horizon: a forecast is split by time, not by row order. Use --split time:0.7.");
  if (kind == model_selection::SplitRule::Kind::random ||
      kind == model_selection::SplitRule::Kind::stratified) {
    throw_input_error(
        "--horizon: a forecast cannot be tested on rows drawn at random, since it would learn from "
        "their future. Use --split time:0.7.");
  }
}

std::optional<std::size_t> find_offset_feature(const AnalysisSpec& spec,
                                               const dataset::Columns& features) {
  const dataset::TemporalFeatureBuilder& temporal_features = spec.config.dataset.temporal_features;
  if (temporal_features.horizon() == 0 ||
      spec.target_spec.task_type() == ml::TaskType::classification)
    return {};
  // The last known value precedes the target's other lag and window features.
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (&temporal_features.get_parent(*features[i]) == &spec.target()) return i;
  }
  return {};
}

void describe_forecast(const AnalysisPlan& plan, Analysis& analysis) {
  const dataset::TemporalFeatureBuilder& temporal_features = plan.config.dataset.temporal_features;
  const double lead_seconds = temporal_features.get_min_lag(plan.target);
  std::vector<Diagnostic> notes;
  if (temporal_features.horizon() > 0) {
    analysis.horizon = features::format_duration(temporal_features.horizon());
    notes.push_back(make_diagnostic(
        {"forecast_horizon",
         "This is a forecast {horizon} ahead: every input is as it was known {horizon} before the "
         "sample, and persistence repeats the last result that is at least {lead_time} old."},
        {{"horizon", analysis.horizon}, {"lead_time", features::format_duration(lead_seconds)}}));
    if (const std::optional<std::size_t> offset_feature = plan.task.offset_feature) {
      notes.push_back(
          make_diagnostic({"forecast_offset",
                           "Learners other than {learners} fitted the change from a straight line "
                           "through {input}, so that they can follow the series to new levels."},
                          {{"learners", list_learners_without_offset()},
                           {"input", plan.features.columns[*offset_feature]->name}}));
    }
    if (const double median_lead_time = compute_median_lead_time(plan, lead_seconds);
        median_lead_time > 1.25 * lead_seconds) {
      notes.push_back(make_diagnostic(
          {"long_lead_time",
           "The samples are so spaced that this result is usually {lead_time} old. The scores are "
           "for that, and say little of a forecast from a fresher one."},
          {{"lead_time", features::format_duration(median_lead_time)}}));
    }
  }
  if (const std::size_t purged_count = plan.rows.size() - plan.split.train.size() -
                                       (plan.has_test_partition() ? plan.partitions[0].end : 0)) {
    notes.push_back(
        make_diagnostic({"training_rows_purged",
                         "Kept from training: {rows} from the {lead_time} before the test, whose "
                         "results were not yet known when its first prediction was due. Each fold "
                         "did likewise. The saved model has them."},
                        {{"rows", format_count(purged_count, "row")},
                         {"lead_time", features::format_duration(lead_seconds)}}));
  }
  analysis.notes.insert(analysis.notes.begin(), notes.begin(), notes.end());
}

}  // namespace thalweg::study
