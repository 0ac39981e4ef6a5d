#include "analyses/study/run/feature_ablation.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "water/location.hpp"

namespace thalweg::study {
namespace {

std::vector<FeatureAblation> define_ablations(const AnalysisPlan& plan) {
  const water::Turnaround target_turnaround = plan.config.get_turnaround(plan.target);
  std::vector<FeatureAblation> ablations{{"probe"}, {"sooner"}, {"location"}};
  for (std::size_t i = 0; i < plan.features.columns.size(); ++i) {
    const table::Column& input = *plan.features.columns[i];
    const water::Turnaround turnaround = plan.config.get_turnaround(input);
    if (turnaround == water::Turnaround::probe && !water::is_location_column(input))
      ablations[0].inputs.push_back(i);
    if (turnaround < target_turnaround) ablations[1].inputs.push_back(i);
    if (water::is_location_column(input)) ablations[2].inputs.push_back(i);
  }
  // Without coordinates, a location name predicts no more than the station mean baseline.
  if (std::ranges::count(plan.features.columns, table::ColumnRole::coordinate,
                         &table::Column::role) == 0)
    ablations.pop_back();
  // All of a forecast's inputs are known sooner than its target.
  if (plan.config.dataset.temporal_features.horizon() > 0) ablations.erase(ablations.begin() + 1);
  return ablations;
}

// A smearing factor or calibration is fitted on the folds, as for the best candidate. If the folds
// are large, only the last is used.
std::vector<ml::Score> score_ablation_candidate(const AnalysisPlan& plan,
                                                const model_selection::NestedCvSplits& cv_splits,
                                                const model_selection::ModelCandidate& candidate) {
  if (plan.partitions.empty())
    return model_selection::evaluate_candidates(cv_splits, {&candidate, 1}).front().scores;
  std::size_t fold_count = plan.budget.has_sampled_folds ? 1 : cv_splits.inner_folds.size();
  if (plan.task.task_type() == ml::TaskType::regression &&
      !plan.task.uses_log_target(candidate.search->learner()))
    fold_count = 0;
  return model_selection::score_on_first_partition(cv_splits, candidate, fold_count);
}

}  // namespace

std::vector<FeatureAblation> run_feature_ablations(
    const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
    const FeaturePrefilter& prefilter, const model_selection::ModelCandidate& best_candidate,
    const std::vector<ml::Score>& best_scores) {
  if (plan.partitions.empty() && plan.folds.empty()) return {};
  std::vector<FeatureAblation> ablations = define_ablations(plan);
  std::vector<model_selection::ModelCandidate> candidates;
  const auto find_candidate = [&](const FeatureAblation& ablation) {
    return std::ranges::find(candidates, ablation.inputs,
                             &model_selection::ModelCandidate::features);
  };
  for (FeatureAblation& ablation : ablations) {
    model_selection::ModelCandidate candidate = prefilter.limit_features(
        {best_candidate.search, ablation.inputs,
         std::vector(cv_splits.inner_folds.size(), ablation.inputs), best_candidate.random});
    ablation.inputs = candidate.features;
    if (!candidate.features.empty() && candidate.features != best_candidate.features &&
        find_candidate(ablation) == candidates.end())
      candidates.push_back(std::move(candidate));
  }
  std::vector<std::vector<ml::Score>> scores(candidates.size());
  parallel_for(candidates.size(), [&](std::size_t i) {
    scores[i] = score_ablation_candidate(plan, cv_splits, candidates[i]);
  });
  const std::string partition = plan.partitions.empty() ? "cv" : plan.partitions.front().name;
  for (FeatureAblation& ablation : ablations) {
    if (ablation.inputs.empty()) continue;
    const auto candidate = find_candidate(ablation);
    ablation.scores =
        candidate == candidates.end() ? best_scores : scores[candidate - candidates.begin()];
    std::erase_if(ablation.scores,
                  [&](const ml::Score& score) { return score.partition != partition; });
  }
  return ablations;
}

}  // namespace thalweg::study
