#include "stats/bootstrap.hpp"

#include <gmock/gmock.h>

#include "base/measurement.hpp"
#include "base/sequence.hpp"

namespace thalweg::stats {
namespace {

// Simulates two models with equally large, autocorrelated errors. Returns how often the interval
// covers the true skill of 0.
double simulate_coverage(bool uses_blocks) {
  constexpr std::size_t sample_count = 400, repeat_count = 200;
  Random random(1);
  const auto simulate_losses = [&] {
    double last = random.normal();
    return map_to_vector(make_indices(sample_count), [&](int) {
      return std::pow(last = 0.8 * last + 0.6 * random.normal(), 2);
    });
  };
  const std::vector<std::size_t> blocks =
      uses_blocks ? assign_time_blocks(std::vector(sample_count, missing_value))
                  : std::vector<std::size_t>(std::from_range, make_indices(sample_count));
  double covered_count = 0;
  for (std::size_t repeat = 0; repeat < repeat_count; ++repeat) {
    const std::vector<double> reference = simulate_losses();
    const SkillInterval skill =
        bootstrap_skill_scores(simulate_losses(), {&reference, 1}, 0.5, blocks, random)[0];
    covered_count += skill.lower <= 0 && 0 <= skill.upper;
  }
  return covered_count / repeat_count;
}

TEST(Bootstrap, BlocksImproveCoverageUnderAutocorrelation) {
  EXPECT_GT(simulate_coverage(true), 0.85);
  EXPECT_LT(simulate_coverage(false), 0.75);
}

TEST(Bootstrap, UsesSameResamplesForBothModels) {
  const std::vector<double> model{1, 9, 2, 30, 0.1, 4}, reference{4, 36, 8, 120, 0.4, 16};
  const SkillInterval skill = bootstrap_skill_scores(
      model, {&reference, 1}, 0.5, std::vector<std::size_t>{0, 1, 2, 3, 4, 5}, Random(0))[0];
  EXPECT_THAT((std::array{skill.value, skill.lower, skill.upper}),
              testing::Each(testing::DoubleEq(0.5)));
}

TEST(Bootstrap, AssignsBlocksByOrderWhenAllTimesAreEqual) {
  EXPECT_THAT(assign_time_blocks(std::vector(8, 1.0)),
              testing::ElementsAre(0, 0, 1, 1, 2, 2, 3, 3));
}

TEST(Bootstrap, AssignsEqualTimesToSameBlock) {
  EXPECT_THAT(assign_time_blocks(std::vector<double>{1, 1, 2, 3, 3, 3, 4, 5, 6, 7, 8}),
              testing::ElementsAre(0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3));
}

}  // namespace
}  // namespace thalweg::stats
