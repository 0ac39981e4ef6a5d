#include "model_selection/calibration/calibration.hpp"

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "base/sequence.hpp"

namespace thalweg::model_selection {
namespace {

using testing::DoubleNear;
using testing::Each;

struct SimulatedClasses {
  std::vector<double> logits, probabilities, observed;
};

// Simulates three classes, the last of them rare. Each label is drawn from its row's true
// probabilities.
SimulatedClasses simulate_classes(std::size_t row_count, Random random) {
  SimulatedClasses simulated;
  for (std::size_t i = 0; i < 3 * row_count; ++i)
    simulated.logits.push_back(1.5 * random.normal() - 1.5 * (i % 3));
  ml::softmax_rows(simulated.probabilities = simulated.logits, 3);
  for (std::size_t row = 0; row < row_count; ++row) {
    const double uniform = random.uniform(), *row_probabilities = &simulated.probabilities[3 * row];
    simulated.observed.push_back((uniform > row_probabilities[0]) +
                                 (uniform > row_probabilities[0] + row_probabilities[1]));
  }
  return simulated;
}

TEST(Calibration, RecoversProbabilitiesFromUnderAndOverconfidentLogits) {
  const SimulatedClasses simulated = simulate_classes(20'000, Random(1));
  for (const double factor : {0.03, 6.0}) {
    std::vector<double> raw = simulated.logits;
    for (std::size_t i = 0; i < raw.size(); ++i) raw[i] = factor * (raw[i] + (i % 3));
    const ml::Calibration calibration =
        fit_calibration({.offsets = {0, 0, 0}}, simulated.observed, raw);
    EXPECT_THAT(calibration.compute_probabilities(raw),
                testing::Pointwise(DoubleNear(0.03), simulated.probabilities))
        << factor;
  }
}

TEST(Calibration, SmoothsSeparableClassesAndKeepsSlopePositive) {
  const std::vector<double> raw{0, -9, 0, -8, 0, -7, 0, 7, 0, 8, 0, 9};
  EXPECT_THAT(fit_calibration({.offsets = {0, 0}}, std::vector<double>{0, 0, 0, 1, 1, 1}, raw)
                  .compute_probabilities(raw),
              Each(DoubleNear(0.5, 0.35)));
  EXPECT_GT(fit_calibration({.offsets = {0, 0}}, std::vector<double>{1, 1, 1, 0, 0, 0}, raw).slope,
            0);
}

TEST(CostRatio, RaisesPositiveClassSensitivityAndPreservesMeanSensitivity) {
  const SimulatedClasses train = simulate_classes(2000, Random(1)),
                         test = simulate_classes(100'000, Random(2));
  const ml::DecisionRule balanced_rule{
      map_to_vector(
          make_indices(3),
          [&](double index) { return 2000.0 / std::ranges::count(train.observed, index); }),
      2};
  const auto compute_sensitivities = [&](const ml::DecisionRule& rule) {
    const std::vector<double> predicted_classes = rule.predict_labels(test.probabilities);
    return map_to_vector(make_indices(3), [&](double index) {
      const double correct_count =
          std::ranges::count_if(make_indices(predicted_classes.size()), [&](std::size_t row) {
            return predicted_classes[row] == index && test.observed[row] == index;
          });
      return correct_count / std::ranges::count(test.observed, index);
    });
  };
  const std::vector<double> before = compute_sensitivities(balanced_rule),
                            after = compute_sensitivities(
                                fit_cost_ratio(balanced_rule, 1, train.probabilities));
  EXPECT_EQ(after[0], before[0]);
  EXPECT_GT(after[2], before[2] + 0.02);
  EXPECT_NEAR((after[1] + after[2]) / 3, (before[1] + before[2]) / 3, 0.01);
  // The cost ratio stays 1 for well-separated classes.
  EXPECT_EQ(
      fit_cost_ratio(balanced_rule, 1, std::vector{0.0, 0.99, 0.01, 0.0, 0.98, 0.02}).cost_ratio,
      1);
}

TEST(SensitivityThreshold, AchievesRequestedSensitivityOnNewRows) {
  double true_positive_count = 0, positive_count = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const SimulatedClasses train = simulate_classes(400, Random(seed)),
                           test = simulate_classes(400, Random(seed + 1000));
    const ml::DecisionRule decision{
        {1, 1, 1}, 2, find_sensitivity_threshold(0.9, 2, train.observed, train.probabilities)};
    const std::vector<double> predicted_classes = decision.predict_labels(test.probabilities);
    true_positive_count += std::ranges::count_if(make_indices(400), [&](std::size_t row) {
      return test.observed[row] == 2 && predicted_classes[row] == 2;
    });
    positive_count += std::ranges::count(test.observed, 2);
  }
  EXPECT_THAT(true_positive_count / positive_count, DoubleNear(0.915, 0.02));
}

}  // namespace
}  // namespace thalweg::model_selection
