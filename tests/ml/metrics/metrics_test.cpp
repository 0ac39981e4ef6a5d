#include "ml/metrics/regression_metrics.hpp"

#include <gtest/gtest.h>

namespace thalweg::ml {
namespace {

TEST(Metrics, MatchWorkedExample) {
  // The errors are 1, 0, -1, 2. The mean and sum of squared deviations are 5 and 20 for the
  // observations, and 5.5 and 29 for the predictions. The sum of cross products is 22.
  const std::vector<double> observed{2, 4, 6, 8};
  const PredictionBatch predictions{{3, 4, 5, 10}, {2, 3, 4, 9}, {4, 5, 5.5, 11}};
  const std::vector<Score> scores =
      compute_regression_scores("test", observed, observed, predictions, 0.9);
  const double r = 22 / std::sqrt(20.0 * 29);
  const std::vector<std::pair<const char*, double>> expected{
      {"mse", 1.5},
      {"rmse", std::sqrt(1.5)},
      {"mae", 1},
      {"r", r},
      {"r2", 0.7},
      {"nse", 0.7},
      {"pbias", 10},
      {"cvrmse", 20 * std::sqrt(1.5)},
      {"kge", 1 - std::hypot(r - 1, std::sqrt(1.45) - 1, 0.1)},
      {"coverage", 0.5},
      {"interval_score", (7.5 + 20 * 1.5) / 4}};
  ASSERT_EQ(scores.size(), expected.size());
  for (const auto& [metric, value] : expected)
    EXPECT_NEAR(get_score_value(scores, "test", metric), value, 1e-12) << metric;
}

TEST(Metrics, AreNanWhenUndefined) {
  const std::vector<Score> scores = compute_regression_scores(
      "test", std::vector(3, 0.1), std::vector(3, 0.1), {{0.1, 0.2, 0.3}}, 0.9);
  for (const char* metric : {"r", "nse", "kge", "coverage"})
    EXPECT_TRUE(std::isnan(get_score_value(scores, "test", metric))) << metric;
  EXPECT_NEAR(get_score_value(scores, "test", "mae"), 0.1, 1e-12);
}

}  // namespace
}  // namespace thalweg::ml
