#include "analyses/study/run/feature_prefilter.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::study {
namespace {

// Column subsampling keeps a feature from being masked by a slightly better correlated one.
std::vector<double> compute_feature_gains(const model_selection::Fold& fold, Random random) {
  const model_selection::LearningTask& task = fold.task();
  model_selection::FeatureSet all_features;
  all_features.append_range(make_indices(task.features.size()));
  const auto learner = ml::make_learner(
      "xgboost", {{"max_depth", "4"}, {"learning_rate", "0.1"}, {"colsample_bytree", "0.25"}});
  const ml::TrainingSet training_set =
      fold.make_training_set(all_features, task.has_log_target() || task.target_skewness > 1);
  return learner->fit(training_set, random).compute_gain_importances(all_features.size());
}

}  // namespace

FeaturePrefilter::FeaturePrefilter(const AnalysisPlan& plan,
                                   const model_selection::NestedCvSplits& cv_splits)
    : plan_(plan) {
  if (plan.budget.max_features_by_learner.empty()) return;
  gains_.resize(cv_splits.inner_folds.size() + 1);
  parallel_for(gains_.size(), [&](std::size_t fold_index) {
    gains_[fold_index] = compute_feature_gains(
        fold_index == 0 ? cv_splits.outer_fold : cv_splits.inner_folds[fold_index - 1],
        Random(plan.config.options.seed).derive_stream("screen"));
    // A forecast always needs its offset feature.
    if (plan.task.offset_feature) gains_[fold_index][*plan.task.offset_feature] = HUGE_VAL;
  });
}

model_selection::FeatureSet FeaturePrefilter::select_top_features(
    model_selection::FeatureSet features, std::size_t max_count, std::size_t fold_index) const {
  std::ranges::stable_sort(features, std::greater(), [&](std::size_t feature) {
    return std::fmax(gains_[fold_index][feature], 0);
  });
  truncate_to(features, max_count);
  std::ranges::sort(features);
  return features;
}

model_selection::ModelCandidate FeaturePrefilter::limit_features(
    model_selection::ModelCandidate candidate) const {
  const auto limit =
      plan_.budget.max_features_by_learner.find(candidate.search->learner().get_traits().name);
  if (limit == plan_.budget.max_features_by_learner.end()) return candidate;
  candidate.features = select_top_features(candidate.features, limit->second, 0);
  for (std::size_t fold = 0; fold < candidate.features_by_fold.size(); ++fold)
    candidate.features_by_fold[fold] =
        select_top_features(candidate.features_by_fold[fold], limit->second, fold + 1);
  return candidate;
}

}  // namespace thalweg::study
