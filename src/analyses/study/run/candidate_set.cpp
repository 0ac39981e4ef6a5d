#include "analyses/study/run/candidate_set.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "model_selection/feature_selection/selection.hpp"

namespace thalweg::study {
namespace {

// One selector applied to one feature set. In each vector, index 0 is the outer fold, and the inner
// folds follow.
struct SelectorRun {
  std::string selector;
  std::size_t input_set;
  std::vector<std::vector<model_selection::FeatureRank>> ranks;
  std::vector<model_selection::FeatureSet> selected_features;
};

void run_selector(const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
                  SelectorRun& selector_run, std::size_t fold_index) {
  if (selector_run.selector.empty()) return;
  const StudyOptions& options = plan.config.options;
  const model_selection::FeatureSet& all_features = plan.features.sets[selector_run.input_set];
  const model_selection::Fold& fold =
      fold_index == 0 ? cv_splits.outer_fold : cv_splits.inner_folds[fold_index - 1];
  const ml::TrainingSet training_set =
      fold.make_training_set(all_features, plan.task.has_log_target());
  const std::vector<model_selection::FeatureRank>& ranks = selector_run.ranks[fold_index] =
      model_selection::rank_features(selector_run.selector, training_set,
                                     options.selected_feature_count,
                                     Random(options.seed).derive_stream(selector_run.selector));
  const std::span top_ranks =
      std::span(ranks).first(std::min<std::size_t>(options.selected_feature_count, ranks.size()));
  selector_run.selected_features[fold_index] =
      gather(all_features, map_to_vector(top_ranks, &model_selection::FeatureRank::feature_index));
  std::ranges::sort(selector_run.selected_features[fold_index]);
  ++fold.task().progress->done;
}

Selection summarize_selection(const SelectorRun& selector_run,
                              const model_selection::FeatureSet& all_features) {
  return {
      selector_run.selector, selector_run.input_set + 1,
      map_to_vector(selector_run.ranks[0], [&](model_selection::FeatureRank rank) {
        const auto contains_feature = [&](const model_selection::FeatureSet& selected_features) {
          return std::ranges::contains(selected_features, all_features[rank.feature_index]);
        };
        const std::size_t selected_fold_count = std::ranges::count_if(
            std::span(selector_run.selected_features).subspan(1), contains_feature);
        return Selection::FeatureScore{all_features[rank.feature_index], rank.score,
                                       contains_feature(selector_run.selected_features[0]),
                                       selected_fold_count};
      })};
}

}  // namespace

CandidateSet::CandidateSet(const AnalysisPlan& plan,
                           const model_selection::NestedCvSplits& cv_splits,
                           const FeaturePrefilter& prefilter) {
  const StudyConfig& config = plan.config;
  const std::size_t fold_count = cv_splits.inner_folds.size() + 1;
  std::vector<SelectorRun> selector_runs;
  for (const std::string& selector : config.selectors) {
    for (std::size_t set_index = 0; set_index < plan.features.sets.size(); ++set_index) {
      selector_runs.push_back({selector, set_index,
                               std::vector<std::vector<model_selection::FeatureRank>>(fold_count),
                               std::vector(fold_count, plan.features.sets[set_index])});
    }
  }
  parallel_for(selector_runs.size() * fold_count, [&](std::size_t task_index) {
    run_selector(plan, cv_splits, selector_runs[task_index / fold_count], task_index % fold_count);
  });

  for (const SelectorRun& selector_run : selector_runs) {
    if (!selector_run.selector.empty())
      selections.push_back(
          summarize_selection(selector_run, plan.features.sets[selector_run.input_set]));
    for (const LearnerConfig* learner_config : plan.learner_configs) {
      // The random stream is derived from the learner's name, so it is independent of the other
      // learners.
      candidates.push_back(prefilter.limit_features(
          {&learner_config->search,
           selector_run.selected_features[0],
           {selector_run.selected_features.begin() + 1, selector_run.selected_features.end()},
           Random(config.options.seed).derive_stream(learner_config->name())}));
      trials.push_back(
          {.selector = selector_run.selector,
           .input_set = selector_run.input_set + 1,
           .model = learner_config->name(),
           .inputs = candidates.back().features,
           .is_baseline = learner_config->get_traits().role == ml::LearnerRole::baseline,
           .is_selectable = learner_config->is_selectable});
    }
  }
}

}  // namespace thalweg::study
