#pragma once

#include "ml/metrics/ranking_metrics.hpp"

#include "analyses/study/result.hpp"

namespace thalweg::study {

struct AnalysisPlan;

// Sets `analysis.grading`, and adds the grade, limit and enrichment scores of each learner's best
// trial.
void grade_best_trials(const AnalysisPlan& plan, Analysis& analysis);

// Returns the samples ranked by descending prediction.
ml::Ranking rank_by_prediction(const SampleSet& set, const Predictions& predictions);
// Returns the samples ranked by descending predicted exceedance of the limit. The members are the
// samples whose observed value is outside the limit.
ml::Ranking rank_by_exceedance(const Analysis& analysis, const Predictions& predictions);

}  // namespace thalweg::study
