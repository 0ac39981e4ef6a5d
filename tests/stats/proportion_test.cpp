#include "stats/proportion.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace thalweg::stats {
namespace {

// By definition, the bounds are the proportions that are 1.96 standard errors from the observed
// proportion.
TEST(WilsonInterval, InvertsTheScoreTest) {
  const auto [lower, upper] = compute_wilson_interval(81, 263);
  const auto compute_z_score = [](double proportion) {
    return (81 / 263.0 - proportion) / std::sqrt(proportion * (1 - proportion) / 263);
  };
  EXPECT_NEAR(compute_z_score(lower), 1.96, 1e-4);
  EXPECT_NEAR(compute_z_score(upper), -1.96, 1e-4);
  EXPECT_EQ(compute_wilson_interval(7, 7).second, 1);
}

}  // namespace
}  // namespace thalweg::stats
