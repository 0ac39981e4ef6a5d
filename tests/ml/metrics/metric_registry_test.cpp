#include "ml/metrics/metric_registry.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "ml/metrics/class_metrics.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::ml {
namespace {

// Returns every regression and classification score of predictions that are off by `error`.
std::vector<Score> compute_all_scores(double error) {
  const std::vector<double> observed{0, 1, 0, 1};
  const std::vector<std::string> names{"low", "high"};
  PredictionBatch batch;
  batch.predicted = {error, 1, 0, 1};
  batch.lower = batch.upper = batch.predicted;
  std::vector<Score> scores = compute_regression_scores("test", observed, observed, batch, 0.9);
  const std::vector<double> probabilities{1 - error, error, 0, 1, 1, 0, 0, 1};
  scores.append_range(compute_probability_scores("test", observed, probabilities, names));
  scores.append_range(compute_decision_scores("test", observed, batch.predicted, names, 1));
  return scores;
}

TEST(MetricRegistry, GivesTheDirectionInWhichEachComputedScoreImproves) {
  const std::vector<Score> imperfect_scores = compute_all_scores(1);
  for (const Score& perfect : compute_all_scores(0)) {
    SCOPED_TRACE(perfect.metric);
    const double imperfect = get_score_value(imperfect_scores, "test", perfect.metric);
    switch (get_metric_info(perfect.metric).direction) {
      case MetricDirection::lower:
        EXPECT_LT(perfect.value, imperfect);
        break;
      case MetricDirection::higher:
        EXPECT_GE(perfect.value, imperfect);
        break;
      case MetricDirection::nearer_zero:
        EXPECT_LT(std::abs(perfect.value), std::abs(imperfect));
        break;
      case MetricDirection::none:
        break;
    }
  }
}

TEST(MetricRegistry, IgnoresQualifierAndRejectsUnknownName) {
  EXPECT_EQ(get_metric_info("auc:a:b").title, "AUC");
  EXPECT_THROW(get_metric_info("au"), std::invalid_argument);
}

}  // namespace
}  // namespace thalweg::ml
