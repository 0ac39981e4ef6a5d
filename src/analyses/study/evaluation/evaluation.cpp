#include "analyses/study/evaluation/evaluation.hpp"

#include "analyses/study/evaluation/assessment.hpp"
#include "analyses/study/evaluation/collinearity.hpp"
#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/evaluation/trial_evaluation.hpp"
#include "base/parallel.hpp"

namespace thalweg::study {

void evaluate_analysis(Analysis& analysis) {
  for (Comparison& comparison : analysis.comparisons) classify_skills(comparison);
  parallel_for(analysis.trials.size(), [&](std::size_t i) {
    Trial& trial = analysis.trials[i];
    if (trial.is_best_per_learner) trial.evaluation = evaluate_trial(analysis, trial);
  });
  assess_analysis(analysis);
}

void evaluate_collinearity(Result& result) {
  parallel_for(result.analyses.size(), [&](std::size_t i) {
    result.analyses[i].correlated_pairs = find_correlated_pairs(result, result.analyses[i]);
  });
}

}  // namespace thalweg::study
