#include "document/density.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/sequence.hpp"

namespace thalweg::document {
namespace {

using testing::IsEmpty;

TEST(Density, EqualsKernelSumWithSilvermanBandwidth) {
  // The interquartile range is 0.5, which is less than 1.34 standard deviations.
  const double width = 0.9 * (0.5 / 1.34) * std::pow(2, -0.2);
  const auto sum_kernels = [&](double x) {
    return std::exp(-x * x / (2 * width * width)) +
           std::exp(-(x - 1) * (x - 1) / (2 * width * width));
  };
  const Density density = estimate_density({0, 1}, false),
                log_density = estimate_density({-5, 1, std::exp(1)}, true);
  for (const std::size_t i : make_indices(density.grid_points.size())) {
    EXPECT_NEAR(density.heights[i] / density.heights[0],
                sum_kernels(density.grid_points[i]) / sum_kernels(0), 1e-5);
    EXPECT_NEAR(log_density.heights[i], density.heights[i], 1e-9);
    EXPECT_NEAR(std::log(log_density.grid_points[i]), density.grid_points[i], 1e-9);
  }
  EXPECT_EQ(std::ranges::max(density.heights), 1);
  EXPECT_THAT(estimate_density({3, 3, 3}, false).grid_points, IsEmpty());
}

}  // namespace
}  // namespace thalweg::document
