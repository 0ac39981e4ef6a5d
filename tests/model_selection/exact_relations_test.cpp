#include "model_selection/leakage/exact_relations.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "base/measurement.hpp"
#include "base/random.hpp"

namespace thalweg::model_selection {
namespace {

using TargetFormula = std::function<double(double target, double other, Random&)>;

double round_to_three_digits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(std::abs(value))) - 2);
  return std::round(value / unit) * unit;
}

// Returns the detected relations as text. Feature 0 is noise, feature 1 is computed by `formula`,
// and feature 2 is the formula's other argument.
std::string find_simulated_relations(const TargetFormula& formula, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::vector<double>> features(3);
  std::vector<double> target;
  for (int row = 0; row < 200; ++row) {
    const double y = 8 * std::exp(random.normal() / 3),
                 other = 40 * std::exp(random.normal() / 2) + 20;
    target.push_back(round_to_three_digits(y));
    features[0].push_back(random.normal());
    features[1].push_back(row % 9 == 0 ? missing_value
                                       : round_to_three_digits(formula(y, other, random)));
    features[2].push_back(round_to_three_digits(other));
  }
  features[1][31] *= 10;  // A data entry error.
  std::string actual;
  for (const auto [feature, other] : find_exact_relations(features, target)) {
    actual += std::to_string(feature) + (other ? "+" + std::to_string(*other) : "") + ";";
  }
  return actual;
}

TEST(ExactRelations, AreDetectedDespiteRoundingMissingValuesAndTypo) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(find_simulated_relations([](double y, double, Random&) { return 4.427 * y; }, seed),
              "1;");
    EXPECT_EQ(find_simulated_relations(
                  [](double y, double, Random&) { return std::log10(y) - 0.9; }, seed),
              "1;");
    EXPECT_EQ(find_simulated_relations(
                  [](double y, double flow, Random&) { return 86.4 * y * flow; }, seed),
              "1+2;");
    EXPECT_EQ(find_simulated_relations(
                  [](double y, double inflow, Random&) { return 100 * (1 - y / inflow); }, seed),
              "1+2;");
    EXPECT_EQ(find_simulated_relations(
                  [](double y, double remainder, Random&) { return y + remainder / 10; }, seed),
              "1+2;");
    EXPECT_EQ(
        find_simulated_relations([](double y, double temperature,
                                    Random&) { return 100 * y / (468 / (31.6 + temperature / 4)); },
                                 seed),
        "1+2;");
  }
}

TEST(ExactRelations, AreDetectedInWideTableWhenOneFeatureIsUncorrelated) {
  Random random(1);
  std::vector<std::vector<double>> features(400);
  std::vector<double> target;
  for (int row = 0; row < 100; ++row) {
    for (std::vector<double>& feature : features) feature.push_back(std::exp(random.normal() / 2));
    target.push_back(std::exp(random.normal() / 2));
    features[390].back() = target.back() * features[200].back();
  }
  const std::vector<ExactRelation> actual = find_exact_relations(features, target);
  ASSERT_EQ(actual.size(), 1);
  EXPECT_EQ(actual[0].feature, 200);
  EXPECT_EQ(actual[0].other_feature, 390);
}

TEST(ExactRelations, AreNotDetectedIfTargetIsConstantWhereFeatureIsObserved) {
  Random random(1);
  std::vector<std::vector<double>> features(2);
  std::vector<double> target;
  for (int row = 0; row < 100; ++row) {
    const bool is_constant = row >= 40;
    target.push_back(is_constant ? 5 : 4 * random.uniform());
    features[0].push_back(row >= 38 ? 12 + 2 * random.normal() : missing_value);
    features[1].push_back(random.normal());
  }
  EXPECT_EQ(find_exact_relations(features, target).size(), 0);
}

TEST(ExactRelations, AreNotDetectedBetweenHighlyCorrelatedMeasurements) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(find_simulated_relations(
                  [](double y, double, Random& random) { return y * (1 + 0.02 * random.normal()); },
                  seed),
              "");
    EXPECT_EQ(
        find_simulated_relations([](double, double other, Random&) { return 2 * other; }, seed),
        "");
  }
}

}  // namespace
}  // namespace thalweg::model_selection
