#include "model_selection/calibration/interval.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::model_selection {
namespace {

// Log-normal errors, twice as wide where the ensemble standard deviation is 3 as where it is 0.5.
struct SimulatedPredictions {
  explicit SimulatedPredictions(int seed) {
    Random random(seed);
    for (int i = 0; i < 4000; ++i) {
      ensemble_stddevs.push_back(i % 3 == 0 ? 3 : 0.5);
      predicted.push_back(std::exp(random.normal()));
      observed.push_back(predicted.back() * std::exp((i % 3 == 0 ? 0.5 : 0.25) * random.normal()));
    }
  }

  std::vector<double> observed, predicted, ensemble_stddevs;
};

TEST(ConformalInterval, UsesConformalRankOrStaysUncalibrated) {
  const std::vector<double> errors{1, -2, 3, -4, 5, -6, 7, -8, 9}, zeros(9);
  EXPECT_DOUBLE_EQ(
      ml::make_interval_predictions({0}, calibrate_interval({.level = 0.9}, {errors, zeros}))
          .upper[0],
      9);
  EXPECT_DOUBLE_EQ(
      ml::make_interval_predictions({0}, calibrate_interval({.level = 0.75}, {errors, zeros}))
          .lower[0],
      -8);
  EXPECT_FALSE(calibrate_interval({.level = 0.91}, {errors, zeros}).is_calibrated());
}

TEST(ConformalInterval, HasNominalCoverageAndWidensWithPredictionAndStddev) {
  const SimulatedPredictions calibration_set(1), test_set(2);
  const ml::ConformalInterval interval = calibrate_interval(
      {.level = 0.9, .min_value = 0},
      {calibration_set.observed, calibration_set.predicted, calibration_set.ensemble_stddevs});
  const ml::PredictionBatch predictions =
      ml::make_interval_predictions(test_set.predicted, interval, test_set.ensemble_stddevs);
  const auto scores =
      ml::compute_regression_scores("new", test_set.observed, test_set.observed, predictions, 0.9);
  EXPECT_NEAR(ml::get_score_value(scores, "new", "coverage"), 0.9, 0.02);
  EXPECT_GT(interval.scale_slope, interval.scale_intercept);
  EXPECT_GT(interval.upper_quantile, interval.lower_quantile);
  EXPECT_GT(interval.compute_residual_scale(1, 3), 1.5 * interval.compute_residual_scale(1, 0.5));
  EXPECT_EQ(ml::make_interval_predictions({1e-9}, interval).lower[0], 0);
}

TEST(ConformalInterval, WeightsRecentErrorsMoreInTimeOrder) {
  Random random(3);
  std::vector<double> errors(600), zeros(600);
  for (int i = 0; i < 600; ++i) errors[i] = (i < 200 ? 10 : 1) * random.normal();
  EXPECT_GT(calibrate_interval({}, {errors, zeros}).upper_quantile, 8);
  EXPECT_LT(calibrate_interval({}, {errors, zeros, {}, true}).upper_quantile, 4);
}

TEST(ConformalInterval, ComputesExceedanceProbabilityForEachLimitType) {
  Random random(4);
  std::vector<double> observed(20'000), fives(observed.size(), 5);
  for (double& value : observed) value = 5 + random.normal();
  ml::ConformalInterval interval = calibrate_interval({}, {observed, fives});
  const auto compute_exceedance = [&](double lower_limit, double upper_limit) {
    interval.lower_limit = lower_limit;
    interval.upper_limit = upper_limit;
    return interval.compute_exceedance_probability(5, 0);
  };
  EXPECT_NEAR(compute_exceedance(missing_value, 6), 0.1587, 0.01);
  EXPECT_NEAR(compute_exceedance(4.5, missing_value), 0.3085, 0.01);
  EXPECT_NEAR(compute_exceedance(4, 6), 0.3173, 0.01);
  EXPECT_GT(compute_exceedance(missing_value, 100), 0);
}

}  // namespace
}  // namespace thalweg::model_selection
