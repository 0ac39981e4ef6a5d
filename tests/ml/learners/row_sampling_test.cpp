#include "ml/learners/row_sampling.hpp"

#include <gmock/gmock.h>

#include "base/sequence.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t sampling_population_size = 100;
constexpr int sampling_repeat_count = 4000;

// Returns the sample size and each row's weight, averaged over many samples.
std::pair<double, std::vector<double>> compute_average_sample(auto sample) {
  Random random(1);
  std::pair average{0.0, std::vector<double>(sampling_population_size)};
  for (int repeat = 0; repeat < sampling_repeat_count; ++repeat) {
    Gradients gradients(sampling_population_size);
    for (RowIndex row = 0; row < sampling_population_size; ++row)
      gradients.get_output()[row] = {1 + row / 10.0, 1};
    sample(random, gradients);
    average.first += static_cast<double>(gradients.sampled_rows.size()) / sampling_repeat_count;
    for (const RowIndex row : gradients.sampled_rows)
      average.second[row] += gradients.get_output()[row].hessian / sampling_repeat_count;
  }
  return average;
}

TEST(RowSampling, GossHasExpectedSizeAndIsUnbiased) {
  const auto [sample_size, weights] =
      compute_average_sample([](Random& random, Gradients& gradients) {
        sample_goss(make_indices(sampling_population_size), 0.2, 0.3, random, gradients);
      });
  EXPECT_NEAR(sample_size, 50, 1e-9);
  EXPECT_THAT(weights, testing::Each(testing::DoubleNear(1, 0.1)));
}

TEST(RowSampling, MinimalVarianceHasExpectedSizeAndIsUnbiased) {
  const auto [sample_size, weights] =
      compute_average_sample([](Random& random, Gradients& gradients) {
        sample_minimal_variance(0.8, 0.5, random, gradients);
      });
  EXPECT_NEAR(sample_size, 80, 0.3);
  EXPECT_THAT(weights, testing::Each(testing::DoubleNear(1, 0.1)));
}

TEST(RowSampling, BootstrapCountsAreProportionalToWeights) {
  Random random(2);
  EXPECT_THAT(draw_bootstrap_counts(4, 100'000, std::vector{1.0, 0.0, 3.0, 6.0}, random),
              testing::Pointwise(testing::DoubleNear(600), {10'000.0, 0.0, 30'000.0, 60'000.0}));
}

}  // namespace
}  // namespace thalweg::ml
