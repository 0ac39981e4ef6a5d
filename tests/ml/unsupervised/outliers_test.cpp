#include "ml/unsupervised/outliers.hpp"

#include <gmock/gmock.h>

#include "base/sequence.hpp"
#include "support/variables.hpp"

namespace thalweg::ml {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

SampleMatrix make_normal_samples(std::size_t sample_count, std::size_t variable_count) {
  Random random(1);
  return map_to_vector(make_indices(variable_count), [&](std::size_t) {
    return map_to_vector(make_indices(sample_count), [&](std::size_t) { return random.normal(); });
  });
}

TEST(Outliers, MatchScikitLearnDecisionValuesAndBoundary) {
  const Outliers actual = Outliers::detect(load_reference_samples(), 0.1, Random(0));
  const std::vector<double> decisions = get_reference_values("/samples/decisions");
  constexpr double solver_tolerance = 2e-3;
  EXPECT_THAT(actual.decision_values,
              testing::Pointwise(testing::DoubleNear(solver_tolerance), decisions));
  const auto find_below = [&](double threshold) {
    return filter_to_vector(make_indices(decisions.size()),
                            [&](std::size_t i) { return decisions[i] < threshold; });
  };
  EXPECT_EQ(actual.flagged.size(), 30);
  EXPECT_GT(find_below(-solver_tolerance).size(), 15);
  EXPECT_THAT(actual.flagged, testing::IsSupersetOf(find_below(-solver_tolerance)));
  EXPECT_THAT(actual.flagged, testing::IsSubsetOf(find_below(solver_tolerance)));
}

TEST(Outliers, DetectExtremeSampleOnBoundaryOfSmallTable) {
  SampleMatrix samples = make_normal_samples(30, 4);
  samples[2][17] = 12;
  const Outliers actual = Outliers::detect(samples, 0.05, Random(0));
  EXPECT_NEAR(actual.decision_values[17], 0, 2e-3);
  EXPECT_THAT(actual.flagged, ElementsAre(17));
}

TEST(Outliers, AreInTailsOfSingleVariable) {
  const SampleMatrix samples = make_normal_samples(400, 1);
  const Outliers actual = Outliers::detect(samples, 0.05, Random(0));
  ASSERT_EQ(actual.flagged.size(), 20);
  for (const std::size_t i : actual.flagged) EXPECT_GT(std::abs(samples[0][i]), 1.5);
}

TEST(Outliers, AreDetectedOutsideFittedSubsample) {
  SampleMatrix samples = make_normal_samples(3 * Outliers::max_fitted_samples, 3);
  for (const std::size_t i : make_indices(10)) samples[i % 3][i] = 8 + i;
  EXPECT_THAT(Outliers::detect(samples, 0.01, Random(0)).flagged,
              testing::IsSupersetOf(make_indices(10)));
}

TEST(Outliers, ExcludeSamplesTiedAtThreshold) {
  SampleMatrix samples{std::vector(100, 0.0)};
  samples[0][5] = 10;
  EXPECT_THAT(Outliers::detect(samples, 0.05, Random(0)).flagged, ElementsAre(5));
}

TEST(Outliers, AreEmptyBelowMinimumSampleCount) {
  EXPECT_THAT(Outliers::detect(make_normal_samples(19, 2), 0.2, Random(0)).scores, IsEmpty());
}

}  // namespace
}  // namespace thalweg::ml
