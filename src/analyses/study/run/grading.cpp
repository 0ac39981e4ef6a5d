#include "analyses/study/run/grading.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "analyses/study/plan/analysis_plan.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "ml/metrics/class_metrics.hpp"
#include "stats/serial_dependence.hpp"

namespace thalweg::study {
namespace {

std::vector<ml::Score> compute_grade_scores(const Analysis& analysis,
                                            const Predictions& predictions) {
  const water::GradeScale& grades = analysis.grading.grades;
  if (grades.names.empty()) return {};
  const auto get_grade = [&](double value) -> double { return grades.get_grade_index(value); };
  std::vector<ml::Score> scores = ml::compute_decision_scores(
      predictions.partition, map_to_vector(get_observed_values(analysis, predictions), get_grade),
      map_to_vector(predictions.predicted, get_grade), grades.names, 0);
  std::erase_if(scores, [](const ml::Score& score) { return score.metric == "flagged"; });
  return scores;
}

double estimate_partition_inflation(const Analysis& analysis, const SampleSet& set,
                                    const Predictions& predictions) {
  std::vector<std::uint32_t> time_order = make_indices(predictions.sample_indices.size());
  std::ranges::sort(time_order, {}, [&](std::size_t i) { return predictions.sample_indices[i]; });
  const auto sample_indices = gather(predictions.sample_indices, time_order);
  std::map<std::string_view, std::size_t> station_indices;
  const std::vector<std::size_t> stations = map_to_vector(sample_indices, [&](std::size_t sample) {
    return station_indices.try_emplace(analysis.samples[sample].station, station_indices.size())
        .first->second;
  });
  return stats::estimate_variance_inflation(gather(predictions.predicted, time_order),
                                            gather(set.is_member, sample_indices), stations);
}

// All trials have the same samples in a partition, so the null distribution is sampled only once.
void score_enrichment(const SampleSet& set, std::size_t partition_index, Random random,
                      Analysis& analysis) {
  std::optional<ml::EnrichmentNullDistribution> null_distribution;
  for (Trial& trial : analysis.trials) {
    if (!trial.is_best_per_learner) continue;
    const Predictions& predictions = trial.predictions[partition_index];
    const ml::Ranking ranking = rank_by_prediction(set, predictions);
    if (!null_distribution)
      null_distribution.emplace(ranking.steps().back().member_count,
                                ranking.steps().back().non_member_count, random);
    const double enrichment = ranking.compute_enrichment();
    trial.scores.push_back({predictions.partition, "enrichment:" + set.name, enrichment});
    trial.scores.push_back(
        {predictions.partition, "enrichment_p:" + set.name,
         null_distribution->compute_p_value(
             enrichment, estimate_partition_inflation(analysis, set, predictions))});
  }
}

}  // namespace

ml::Ranking rank_by_prediction(const SampleSet& set, const Predictions& predictions) {
  return {predictions.predicted, gather(set.is_member, predictions.sample_indices)};
}

ml::Ranking rank_by_exceedance(const Analysis& analysis, const Predictions& predictions) {
  const water::Range limit = *analysis.grading.limit;
  return {map_to_vector(
              predictions.predicted,
              [&](double value) { return std::max(limit.lower - value, value - limit.upper); }),
          map_to_vector(get_observed_values(analysis, predictions),
                        [&](double value) { return !limit.contains(value); })};
}

void grade_best_trials(const AnalysisPlan& plan, Analysis& analysis) {
  if (plan.task.task_type() == ml::TaskType::classification) return;
  analysis.grading = {plan.target_spec.grades, plan.target_spec.limit};
  for (Trial& trial : analysis.trials) {
    for (const Predictions& partition : trial.predictions) {
      trial.scores.append_range(compute_grade_scores(analysis, partition));
      if (plan.target_spec.limit)
        trial.scores.push_back({partition.partition, "accuracy_ratio",
                                rank_by_exceedance(analysis, partition).compute_accuracy_ratio()});
    }
  }
  const Random random = Random(plan.config.options.seed).derive_stream("enrichment");
  for (const std::size_t i : make_indices(plan.config.enrichment_masks.size())) {
    const SampleSet& set = analysis.grading.sets.emplace_back(
        SampleSet{plan.config.options.enrich[i],
                  gather(plan.config.enrichment_masks[i], plan.get_all_rows())});
    for (const std::size_t partition :
         make_indices(analysis.trials[analysis.best_trial].predictions.size()))
      score_enrichment(set, partition, random, analysis);
  }
}

}  // namespace thalweg::study
