#include "model_selection/tuning/tuning.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "model_selection/calibration/fit_postprocessor.hpp"

namespace thalweg::model_selection {
namespace {

using Series = std::vector<double>;

// Returns one unscored result per tree count of `run`, or a single result if it has no tree counts.
std::vector<TuningResult> expand_tree_counts(const HyperparameterSearch& search,
                                             const HyperparameterSearch::SearchRun& run) {
  if (run.tree_counts.empty()) return {{run.parameters}};
  return map_to_vector(run.tree_counts, [&](const std::string& tree_count) {
    TuningResult result{run.parameters};
    result.parameters.insert(result.parameters.begin(), {search.tree_count_name(), tree_count});
    return result;
  });
}

struct StagedPredictions {
  ml::Postprocessor postprocessor;
  std::vector<Series> raw;
};

// Returns the raw holdout predictions at each tree count, by truncating one fit with the largest
// count.
StagedPredictions predict_staged(const ml::Learner& learner,
                                 const HyperparameterSearch::SearchRun& run, const Fold& fold,
                                 const FeatureSet& features, Random random) {
  pipeline::Model model = fold.fit(learner, features, random);
  const Matrix holdout = fold.get_holdout_features(features);
  if (run.tree_counts.empty()) return {model.postprocessor, {model.predict_raw(holdout)}};
  return {model.postprocessor, map_to_vector(run.tree_counts, [&](const std::string& tree_count) {
            model.predictor.truncate_rounds(std::stoul(tree_count));
            return model.predict_raw(holdout);
          })};
}

}  // namespace

std::vector<TuningResult> tune_hyperparameters(const HyperparameterSearch& search,
                                               std::span<const Fold> folds,
                                               std::span<const FeatureSet> features_by_fold,
                                               Random random) {
  if (!search.is_tuned() || folds.empty()) return {};
  const LearningTask& task = folds.front().task();
  const std::vector<RowIndex> rows = get_holdout_rows(folds);
  std::vector<std::vector<TuningResult>> results_by_run(search.runs().size());
  parallel_for(results_by_run.size(), [&](std::size_t index) {
    const HyperparameterSearch::SearchRun& run = search.runs()[index];
    std::vector<TuningResult>& run_results = results_by_run[index] =
        expand_tree_counts(search, run);
    const std::unique_ptr<ml::Learner> learner =
        search.create_learner(run_results.front().parameters);
    std::vector<StagedPredictions> predictions_by_fold(folds.size());
    parallel_for(folds.size(), [&](std::size_t i) {
      predictions_by_fold[i] =
          predict_staged(*learner, run, folds[i], features_by_fold[i], random.derive_stream(i));
    });
    for (std::size_t stage = 0; stage < run_results.size(); ++stage) {
      Series raw;
      for (const StagedPredictions& staged : predictions_by_fold)
        raw.append_range(staged.raw[stage]);
      run_results[stage].error = task.compute_error(
          rows,
          fit_output_transform(predictions_by_fold[0].postprocessor, task, rows, raw).apply(raw));
    }
  });
  std::vector<TuningResult> results;
  for (const std::vector<TuningResult>& run_results : results_by_run)
    results.append_range(run_results);
  std::ranges::stable_sort(results, {}, &TuningResult::error);
  return results;
}

}  // namespace thalweg::model_selection
