#include "model_selection/cross_validation.hpp"

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <tuple>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "model_selection/calibration/fit_postprocessor.hpp"
#include "model_selection/calibration/imputer_calibration.hpp"

namespace thalweg::model_selection {
namespace {

using Series = std::vector<double>;

constexpr std::size_t nested_fold_count = 3;

struct RawPredictionSet {
  Series raw, ensemble_stddevs;
};

// Keeps only each learner's best model so far in memory.
class BestModelTracker {
 public:
  explicit BestModelTracker(std::vector<CandidateResult>& results) : results_(results) {}

  void submit(std::size_t index, const HyperparameterSearch* search, pipeline::Model model) {
    const std::scoped_lock lock(mutex_);
    std::size_t& best_index = best_by_search_.try_emplace(search, index).first->second;
    if (std::tie(results_[best_index].error, best_index) < std::tie(results_[index].error, index))
      return;
    results_[std::exchange(best_index, index)].model.reset();
    results_[index].model = std::move(model);
  }

 private:
  std::vector<CandidateResult>& results_;
  std::map<const HyperparameterSearch*, std::size_t> best_by_search_;
  std::mutex mutex_;
};

auto measure_seconds(double& seconds, auto work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

// Schedules slow learners first, to balance the load across threads.
std::vector<std::uint32_t> order_slowest_first(std::span<const ModelCandidate> candidates) {
  std::vector<std::uint32_t> order = make_indices(candidates.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return candidates[i].search->learner().get_traits().scheduling_priority;
  });
  return order;
}

RawPredictionSet predict_fold(const NestedCvSplits& cv_splits, const ModelCandidate& candidate,
                              std::size_t index) {
  const FeatureSet& features = candidate.features_by_fold[index];
  const Random random = candidate.random.derive_stream(index);
  const std::vector<Fold>& nested_folds = cv_splits.nested_folds[index];
  const CandidateResult tuning{
      .tuning_results = tune_hyperparameters(*candidate.search, nested_folds,
                                             std::vector(nested_folds.size(), features), random)};
  const Fold& fold = cv_splits.inner_folds[index];
  RawPredictionSet predicted;
  predicted.raw =
      fold.fit(*candidate.search->create_learner(tuning.get_tuned_parameters()), features, random)
          .predict_raw(fold.get_holdout_features(features), &predicted.ensemble_stddevs);
  return predicted;
}

// Returns each candidate's raw predictions on the last `fold_count` folds, concatenated.
std::vector<RawPredictionSet> cross_validate(const NestedCvSplits& cv_splits,
                                             std::span<const ModelCandidate> candidates,
                                             std::size_t fold_count) {
  std::vector<RawPredictionSet> by_fold(candidates.size() * fold_count),
      by_candidate(candidates.size());
  const std::vector<std::uint32_t> order = order_slowest_first(candidates);
  parallel_for(by_fold.size(), [&](std::size_t task_index) {
    by_fold[task_index] =
        predict_fold(cv_splits, candidates[order[task_index / fold_count]],
                     cv_splits.inner_folds.size() - fold_count + task_index % fold_count);
    ++cv_splits.outer_fold.task().progress->done;
  });
  for (std::size_t task_index = 0; task_index < by_fold.size(); ++task_index) {
    by_candidate[order[task_index / fold_count]].raw.append_range(by_fold[task_index].raw);
    by_candidate[order[task_index / fold_count]].ensemble_stddevs.append_range(
        by_fold[task_index].ensemble_stddevs);
  }
  return by_candidate;
}

// Adds a calibrated imputer to `model`, and returns true, if a holdout row has a missing feature.
bool add_imputer_if_needed(const NestedCvSplits& cv_splits, const ModelCandidate& candidate,
                           const CandidateResult& result, pipeline::Model& model) {
  if (!cv_splits.outer_fold.get_holdout_features(candidate.features).has_missing()) return false;
  add_calibrated_imputer(
      model, *candidate.search->create_learner(result.get_tuned_parameters()),
      cv_splits.outer_fold.make_training_set(candidate.features, model.postprocessor.scale.is_log));
  return true;
}

// Fits on all training rows. The postprocessor is fitted to `out_of_fold`, the predictions for
// `rows`.
pipeline::Model fit_candidate(const NestedCvSplits& cv_splits, const ModelCandidate& candidate,
                              std::span<const RowIndex> rows, const RawPredictionSet& out_of_fold,
                              CandidateResult& result) {
  const Fold& outer_fold = cv_splits.outer_fold;
  result.tuning_results = tune_hyperparameters(*candidate.search, cv_splits.inner_folds,
                                               candidate.features_by_fold, candidate.random);
  pipeline::Model model = measure_seconds(result.training_seconds, [&] {
    return outer_fold.fit(*candidate.search->create_learner(result.get_tuned_parameters()),
                          candidate.features, candidate.random);
  });
  const LearningTask& task = outer_fold.task();
  model.postprocessor = fit_postprocessor(model.postprocessor, task, rows, out_of_fold.raw,
                                          out_of_fold.ensemble_stddevs);
  if (out_of_fold.raw.empty() && model.postprocessor.scale.is_log) {
    model.postprocessor = fit_output_transform(
        model.postprocessor, task, outer_fold.rows().train,
        model.predict_raw(outer_fold.get_training_features(candidate.features)));
  }
  if (!model.imputer.features.empty()) add_imputer_if_needed(cv_splits, candidate, result, model);
  return model;
}

pipeline::Model evaluate_candidate(const NestedCvSplits& cv_splits, const ModelCandidate& candidate,
                                   const RawPredictionSet& out_of_fold, CandidateResult& result) {
  const Fold& outer_fold = cv_splits.outer_fold;
  pipeline::Model model =
      fit_candidate(cv_splits, candidate, cv_splits.cv_rows, out_of_fold, result);
  result.cv = model.postprocessor.apply(out_of_fold.raw, out_of_fold.ensemble_stddevs);
  result.train = model.predict(outer_fold.get_training_features(candidate.features));
  result.holdout = measure_seconds(result.test_seconds, [&] {
    return model.predict(outer_fold.get_holdout_features(candidate.features));
  });
  result.compute_scores(cv_splits);
  return model;
}

}  // namespace

NestedCvSplits::NestedCvSplits(const LearningTask& task, RowSplit rows,
                               std::vector<HoldoutPartition> holdout_partitions,
                               std::span<const RowSplit> splits, bool for_tuning)
    : outer_fold(task, std::move(rows)),
      partitions(std::move(holdout_partitions)),
      inner_folds(make_folds(task, splits)),
      nested_folds(inner_folds.size()),
      cv_rows(get_holdout_rows(inner_folds)) {
  for (std::size_t i = 0; for_tuning && i < inner_folds.size(); ++i) {
    nested_folds[i] =
        make_folds(task, task.splitter.make_folds(splits[i].train, nested_fold_count));
  }
}

ml::PredictionBatch HoldoutPartition::slice(const ml::PredictionBatch& holdout) const {
  std::vector<std::size_t> rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return holdout.select_rows(rows);
}

void CandidateResult::compute_scores(const NestedCvSplits& cv_splits) {
  const LearningTask& task = cv_splits.outer_fold.task();
  const auto add_scores = [&](std::string_view partition, std::span<const RowIndex> rows,
                              const ml::PredictionBatch& predictions) {
    scores.append_range(task.compute_scores(partition, rows, predictions));
  };
  scores.clear();
  add_scores("train", cv_splits.outer_fold.rows().train, train);
  if (!cv.predicted.empty()) add_scores("cv", cv_splits.cv_rows, cv);
  for (const HoldoutPartition& partition : cv_splits.partitions) {
    add_scores(partition.name,
               std::span(cv_splits.outer_fold.rows().holdout)
                   .subspan(partition.begin, partition.end - partition.begin),
               partition.slice(holdout));
  }
  const std::string fallback_partition =
      cv_splits.partitions.empty() ? "train" : cv_splits.partitions.front().name;
  error = ml::get_score_value(scores, cv.predicted.empty() ? fallback_partition : "cv",
                              task.error_metric());
}

std::vector<CandidateResult> evaluate_candidates(const NestedCvSplits& cv_splits,
                                                 std::span<const ModelCandidate> candidates) {
  const std::vector<RawPredictionSet> out_of_fold =
      cross_validate(cv_splits, candidates, cv_splits.inner_folds.size());
  std::vector<CandidateResult> results(candidates.size());
  BestModelTracker best_models(results);
  const std::vector<std::uint32_t> order = order_slowest_first(candidates);
  parallel_for(order.size(), [&](std::size_t task_index) {
    const std::size_t i = order[task_index];
    best_models.submit(i, candidates[i].search,
                       evaluate_candidate(cv_splits, candidates[i], out_of_fold[i], results[i]));
    ++cv_splits.outer_fold.task().progress->done;
  });
  return results;
}

void rescore_with_imputation(const NestedCvSplits& cv_splits, const ModelCandidate& candidate,
                             CandidateResult& result) {
  pipeline::Model& model = *result.model;
  if (!model.imputer.features.empty() ||
      !add_imputer_if_needed(cv_splits, candidate, result, model))
    return;
  result.holdout = model.predict(cv_splits.outer_fold.get_holdout_features(candidate.features));
  result.compute_scores(cv_splits);
}

std::vector<ml::Score> score_on_first_partition(const NestedCvSplits& cv_splits,
                                                const ModelCandidate& candidate,
                                                std::size_t fold_count) {
  const Fold& outer_fold = cv_splits.outer_fold;
  const HoldoutPartition& partition = cv_splits.partitions.front();
  CandidateResult result;
  const pipeline::Model model = fit_candidate(
      cv_splits, candidate, get_holdout_rows(std::span(cv_splits.inner_folds).last(fold_count)),
      cross_validate(cv_splits, {&candidate, 1}, fold_count).front(), result);
  return outer_fold.task().compute_scores(
      partition.name, std::span(outer_fold.rows().holdout).first(partition.end),
      partition.slice(model.predict(outer_fold.get_holdout_features(candidate.features))));
}

}  // namespace thalweg::model_selection
