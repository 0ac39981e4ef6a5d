#include "analyses/study/run/analysis_runner.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "model_selection/best_candidate.hpp"

#include "analyses/study/leakage/leakage_warnings.hpp"
#include "analyses/study/plan/forecast.hpp"
#include "analyses/study/plan/gross_error_removal.hpp"
#include "analyses/study/run/baselines.hpp"
#include "analyses/study/run/candidate_set.hpp"
#include "analyses/study/run/comparison.hpp"
#include "analyses/study/run/data_description.hpp"
#include "analyses/study/run/dated_predictions.hpp"
#include "analyses/study/run/feature_ablation.hpp"
#include "analyses/study/run/grading.hpp"
#include "analyses/study/run/model_warnings.hpp"
#include "analyses/study/run/saved_model.hpp"
#include "analyses/study/run/trial_details.hpp"

namespace thalweg::study {
namespace {

void add_baselines(const AnalysisPlan& plan, const model_selection::NestedCvSplits& cv_splits,
                   std::vector<Trial>& trials,
                   std::vector<model_selection::CandidateResult>& results) {
  const auto add_baseline = [&](const char* name, model_selection::CandidateResult result) {
    trials.push_back({.input_set = 0, .model = name, .is_baseline = true, .is_selectable = false});
    results.push_back(std::move(result));
  };
  add_baseline("mean", evaluate_mean_baseline(plan, cv_splits));
  if (plan.config.dataset.time != nullptr || plan.task.is_in_time_order)
    add_baseline("persistence", evaluate_persistence_baseline(plan, cv_splits));
}

// Returns each learner's note on its first fitted candidate, if it has one.
std::vector<Diagnostic> describe_fits(const AnalysisPlan& plan,
                                      std::span<const model_selection::CandidateResult> results) {
  std::vector<Diagnostic> notes;
  for (const LearnerConfig* learner_config : plan.learner_configs) {
    const auto result = std::ranges::find_if(results, [&](const auto& candidate_result) {
      return candidate_result.model && candidate_result.model->learner == learner_config->name();
    });
    if (result == results.end()) continue;
    if (auto note = learner_config->search.learner().describe_fit(result->model->predictor))
      notes.push_back(std::move(*note));
  }
  return notes;
}

bool has_preferred_learner(const StudyConfig& config) {
  return std::ranges::any_of(config.learner_configs, [](const LearnerConfig& learner_config) {
    return learner_config.get_traits().role == ml::LearnerRole::preferred;
  });
}

}  // namespace

std::size_t estimate_progress_steps(const AnalysisPlan& plan) {
  const std::vector<std::string>& selectors = plan.config.selectors;
  const std::size_t selection_count =
      (selectors.size() - std::ranges::contains(selectors, "")) * plan.features.sets.size();
  return (plan.get_candidate_count() + selection_count) * (plan.folds.size() + 1) + 2;
}

AnalysisOutput execute_analysis(const AnalysisPlan& plan, Progress& progress) {
  const StudyConfig& config = plan.config;
  model_selection::LearningTask task = plan.task;
  task.progress = &progress;
  const bool is_tuned =
      std::ranges::any_of(config.learner_configs, &model_selection::HyperparameterSearch::is_tuned,
                          &LearnerConfig::search);
  const model_selection::NestedCvSplits cv_splits(task, plan.split, plan.partitions, plan.folds,
                                                  is_tuned);
  const FeaturePrefilter prefilter(plan, cv_splits);
  const CandidateSet candidate_set(plan, cv_splits, prefilter);
  std::vector<model_selection::CandidateResult> results =
      model_selection::evaluate_candidates(cv_splits, candidate_set.candidates);

  AnalysisOutput output{describe_data(plan, cv_splits.outer_fold)};
  Analysis& analysis = output.analysis;
  describe_forecast(plan, analysis);
  analysis.trials = candidate_set.trials;
  analysis.selections = candidate_set.selections;
  const std::size_t best_index = analysis.best_trial = model_selection::select_best_candidate(
      cv_splits, candidate_set.candidates, results,
      map_to_vector(candidate_set.trials, &Trial::is_selectable));
  analysis.classes.threshold = results[best_index].model->postprocessor.decision_rule.threshold;
  // Imputation applies only if the study includes the preferred learner. Otherwise each learner
  // handles missing values as its reference library does.
  if (has_preferred_learner(config))
    model_selection::rescore_with_imputation(cv_splits, candidate_set.candidates[best_index],
                                             results[best_index]);
  predict_dated_external_rows(plan, cv_splits, candidate_set.candidates[best_index],
                              results[best_index]);
  add_baselines(plan, cv_splits, analysis.trials, results);

  const TrialDetailsBuilder details(plan, cv_splits);
  std::optional<SavedModel> saved;
  parallel_for(results.size() + 2, [&](std::size_t task_index) {
    if (task_index == 0 && &plan.split_spec == &config.split_specs.front())
      saved = refit_best_candidate(plan, task, candidate_set.candidates[best_index],
                                   results[best_index]);
    if (task_index == 1)
      analysis.ablations =
          run_feature_ablations(plan, cv_splits, prefilter, candidate_set.candidates[best_index],
                                results[best_index].scores);
    if (task_index >= 2)
      details.fill_trial(analysis.trials[task_index - 2], results[task_index - 2],
                         task_index - 2 == best_index);
  });
  analysis.notes.append_range(describe_fits(plan, results));
  compare_best_trials(plan, analysis);
  grade_best_trials(plan, analysis);
  analysis.warnings = describe_gross_errors(plan.gross_errors, config.table(), plan.split.holdout);
  analysis.warnings.append_range(find_leakage_warnings(plan, analysis));
  analysis.warnings.append_range(
      find_model_warnings(plan, cv_splits, candidate_set.candidates, results, best_index));
  if (!saved) return output;
  describe_period_errors(saved->period_errors, analysis);
  output.model = std::move(saved->model);
  output.model->importances = compute_shap_fractions(analysis.trials[best_index]);
  return output;
}

}  // namespace thalweg::study
