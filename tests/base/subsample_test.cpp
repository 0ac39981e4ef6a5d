#include "base/subsample.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace thalweg {
namespace {

RC_GTEST_PROP(Subsample, ReturnsDistinctAscendingIndices, (std::uint64_t seed)) {
  const std::size_t count = *rc::gen::inRange(1, 500), max_count = *rc::gen::inRange(1, 500);
  const std::vector<std::uint32_t> sample = subsample(count, max_count, Random(seed));
  RC_ASSERT(sample.size() == std::min(count, max_count));
  RC_ASSERT(std::ranges::adjacent_find(sample, std::greater_equal()) == sample.end());
  RC_ASSERT(sample.back() < count);
}

TEST(Subsample, DoesNotAliasWithAnyCycle) {
  constexpr std::size_t sample_size = 1200;
  for (const std::size_t count : {1800, 2400, 3600, 4800, 28'800}) {
    for (const std::size_t period : {2, 3, 4}) {
      std::vector<double> fractions(period);
      for (const std::uint32_t index : subsample(count, sample_size))
        fractions[index % period] += 1.0 / sample_size;
      EXPECT_THAT(fractions, testing::Each(testing::DoubleNear(1.0 / period, 0.05))) << count;
    }
  }
}

}  // namespace
}  // namespace thalweg
