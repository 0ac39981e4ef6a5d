#include "document/geometry.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/downsample.hpp"
#include "base/measurement.hpp"

namespace thalweg::document {
namespace {

using testing::ElementsAre;
using testing::IsNan;

// The first of Anscombe's quartet (1973): y = 3.00 + 0.500 x, and r = 0.816.
const std::vector<double> anscombe_x{10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5};
const std::vector<double> anscombe_y{8.04, 6.95, 7.58,  8.81, 8.33, 9.96,
                                     7.24, 4.26, 10.84, 4.82, 5.68};

TEST(Agreement, FitsAnscombesLine) {
  const Agreement agreement = compute_agreement(anscombe_x, anscombe_y);
  EXPECT_NEAR(agreement.slope, 0.5, 5e-4);
  EXPECT_NEAR(agreement.intercept, 3, 5e-3);
  EXPECT_NEAR(agreement.correlation, 0.816, 5e-4);
  EXPECT_DOUBLE_EQ(agreement.observed_sd, std::sqrt(10));
}

TEST(Agreement, TaylorDistanceEqualsCentredRmse) {
  double sum = 0, sum_of_squares = 0;
  for (std::size_t i = 0; i < anscombe_x.size(); ++i) {
    sum += anscombe_y[i] - anscombe_x[i];
    sum_of_squares += (anscombe_y[i] - anscombe_x[i]) * (anscombe_y[i] - anscombe_x[i]);
  }
  const double centred_rmse = std::sqrt(sum_of_squares / 11 - sum * sum / 121);
  const Agreement point = compute_agreement(anscombe_x, anscombe_y);
  EXPECT_NEAR(std::hypot(point.taylor_x - point.observed_sd, point.taylor_y), centred_rmse, 1e-12);
  EXPECT_NEAR(std::hypot(point.taylor_x, point.taylor_y), std::sqrt(4.127 * 10 / 11), 1e-3);
}

TEST(Agreement, HandlesConstantPredictionsAndConstantTarget) {
  const std::vector<double> constant(anscombe_x.size(), 0.1);
  EXPECT_EQ(compute_agreement(anscombe_x, constant).taylor_x, 0);
  EXPECT_EQ(compute_agreement(anscombe_x, constant).taylor_y, 0);
  EXPECT_THAT(compute_agreement(constant, anscombe_x).slope, IsNan());
}

TEST(Downsample, KeepsEndpointsAndExtremes) {
  std::vector<double> values(1001, 1);
  values[7] = 99;
  values[613] = -99;
  EXPECT_THAT(downsample(values, 5),
              testing::AllOf(testing::SizeIs(5), testing::IsSupersetOf({0, 7, 613, 1000})));
  EXPECT_THAT(downsample(std::vector{3.0, 1.0}, 5), ElementsAre(0, 1));
}

TEST(LogAxis, ToleratesSingleZero) {
  std::vector<double> values(100, 2);
  values[0] = 0;
  values[1] = 900;
  EXPECT_TRUE(should_use_log_axis(values));
}

TEST(LogAxis, RequiresSkewedPositiveValues) {
  EXPECT_TRUE(should_use_log_axis({1, 2, 3, 5, 900}));
  EXPECT_TRUE(should_use_log_axis({missing_value, 1, 2, missing_value, 3, 5, 900}));
  EXPECT_FALSE(should_use_log_axis({0, 2, 3, 5, 900}));
  EXPECT_FALSE(should_use_log_axis({0.1, 4, 7, 9, 12}));
}

TEST(RobustExtent, ExcludesOutlierAndMissingValuesButKeepsTails) {
  std::vector<double> values{1000, missing_value};
  for (int value = 0; value < 100; ++value) values.push_back(value);
  const Extent extent = compute_robust_extent(values);
  EXPECT_TRUE(extent.contains(0) && extent.contains(99));
  EXPECT_FALSE(extent.contains(1000) || extent.contains(missing_value));
  std::vector<double> nearly_constant(100, 0.0);
  nearly_constant[0] = 5;
  EXPECT_TRUE(compute_robust_extent(nearly_constant).contains(5));
}

}  // namespace
}  // namespace thalweg::document
