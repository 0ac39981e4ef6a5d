#include "model_selection/leakage/monotone_relation.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "base/measurement.hpp"
#include "base/random.hpp"

namespace thalweg::model_selection {
namespace {

// Returns a row's feature and target, given a lognormal value with a median of 20.
using PairGenerator = std::function<std::pair<double, double>(double value, Random&)>;

int count_detections(const PairGenerator& generate, int row_count = 200) {
  int detection_count = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<double> features, targets;
    for (int row = 0; row < row_count; ++row) {
      const auto [feature, target] =
          generate(std::round(2000 * std::exp(random.normal() / 3)) / 100, random);
      features.push_back(row % 17 == 0 ? missing_value : feature);
      targets.push_back(target);
    }
    detection_count += has_monotone_relation(features, targets);
  }
  return detection_count;
}

TEST(MonotoneRelation, DetectsTariffsCapsAndDecreasingRules) {
  for (const auto& rule : std::vector<std::function<double(double)>>{
           [](double y) { return 2.5 * std::max(0.0, y - 18); },
           [](double y) { return std::max(0.0, y - 15) + 3 * std::max(0.0, y - 25); },
           [](double y) { return std::min(y, 19.0); },
           [](double y) { return 100 / (1 + std::exp((y - 20) / 2)); }}) {
    EXPECT_EQ(count_detections([&](double y, Random&) { return std::pair(rule(y), y); }), 100);
    EXPECT_EQ(count_detections([&](double y, Random&) { return std::pair(y, rule(y)); }), 100);
  }
}

TEST(MonotoneRelation, DetectsGradesAndFlags) {
  EXPECT_GE(count_detections([](double y, Random&) { return std::pair(std::floor(y / 8), y); }),
            98);
  EXPECT_GE(count_detections([](double y, Random&) { return std::pair(y > 22 ? 1.0 : 0.0, y); }),
            95);
}

TEST(MonotoneRelation, ToleratesRareTyposAndAnIntegerTarget) {
  EXPECT_GE(count_detections([](double y, Random& random) {
              return std::pair(std::max(0.0, y - 12) * (random.uniform() < 0.01 ? 10 : 1), y);
            }),
            98);
  EXPECT_GE(count_detections([](double y, Random&) {
              return std::pair(std::max(0.0, std::round(y) - 18), std::round(y));
            }),
            98);
}

TEST(MonotoneRelation, IgnoresMeasurementsThatAgreeWell) {
  for (const int row_count : {25, 60, 200, 500}) {
    EXPECT_EQ(
        count_detections(
            [](double y, Random& random) { return std::pair(y * (1 + 0.02 * random.normal()), y); },
            row_count),
        0)
        << row_count;
    EXPECT_EQ(count_detections(
                  [](double y, Random& random) {
                    return std::pair(std::round(y / 6 + 0.3 * random.normal()), std::round(y / 6));
                  },
                  row_count),
              0)
        << row_count;
    EXPECT_LE(count_detections(
                  [](double y, Random& random) {
                    return std::pair(y + 2 * random.normal() > 20 ? 1.0 : 0.0, y);
                  },
                  row_count),
              1)
        << row_count;
  }
}

TEST(MonotoneRelation, IgnoresRegimesThatSeparateTheTarget) {
  // A coordinate of three stations whose ranges do not overlap.
  EXPECT_LE(count_detections([](double, Random& random) {
              const double station = random.uniform_int(3);
              return std::pair(station, 10 + station * station * station + 0.1 * random.normal());
            }),
            2);
  // An overflow that occurs only in rain, but is not determined by it.
  EXPECT_EQ(count_detections([](double y, Random& random) {
              const bool is_raining = random.uniform() < 0.5;
              return std::pair(is_raining ? 1.0 : 0.0, is_raining ? std::max(0.0, y - 18) : 0.0);
            }),
            0);
}

}  // namespace
}  // namespace thalweg::model_selection
