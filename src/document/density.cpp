#include "document/density.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::document {
namespace {

constexpr std::size_t max_density_kernels = 1000, density_grid_size = 64;

double compute_silverman_bandwidth(const std::vector<double>& values) {
  const double sd =
      std::sqrt(stats::Moments::compute(values).sum_squared_deviations / (values.size() - 1));
  const double robust_sd = (stats::compute_sample_quantile(values, 0.75) -
                            stats::compute_sample_quantile(values, 0.25)) /
                           1.34;
  return 0.9 * (robust_sd > 0 ? std::min(sd, robust_sd) : sd) * std::pow(values.size(), -0.2);
}

}  // namespace

Density estimate_density(std::vector<double> values, bool is_log) {
  if (is_log)
    values = stats::log_transform(filter_to_vector(values, [](double value) { return value > 0; }));
  std::ranges::sort(values);
  if (values.empty() || values.front() == values.back()) return {};
  const double step = (values.back() - values.front()) / (density_grid_size - 1);
  // A kernel narrower than `step / 2` could fall between two grid points and be missed.
  const double bandwidth = std::max(compute_silverman_bandwidth(values), step / 2);
  const std::vector<double> centres = gather(values, subsample(values.size(), max_density_kernels));
  Density density;
  for (const std::size_t i : make_indices(density_grid_size)) {
    const double x = values.front() + i * step;
    double height = 0;
    for (const double centre : centres) {
      const double distance = (x - centre) / bandwidth;
      if (std::abs(distance) < 5) height += std::exp(-distance * distance / 2);
    }
    density.grid_points.push_back(is_log ? std::exp(x) : x);
    density.heights.push_back(height);
  }
  const double peak = std::ranges::max(density.heights);
  for (double& height : density.heights) height /= peak;
  return density;
}

}  // namespace thalweg::document
