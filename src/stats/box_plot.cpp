#include "stats/box_plot.hpp"

#include <algorithm>

#include "base/downsample.hpp"
#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::stats {

BoxPlot compute_box_plot(std::vector<double> values) {
  constexpr std::size_t max_outlier_count = 40;
  std::ranges::sort(values);
  const double lower_quartile = stats::compute_sample_quantile(values, 0.25),
               upper_quartile = stats::compute_sample_quantile(values, 0.75);
  const double lower_fence = lower_quartile - 1.5 * (upper_quartile - lower_quartile),
               upper_fence = upper_quartile + 1.5 * (upper_quartile - lower_quartile);
  const auto outliers = filter_to_vector(
      values, [&](double value) { return value < lower_fence || value > upper_fence; });
  return {std::min(lower_quartile, *std::ranges::lower_bound(values, lower_fence)),
          lower_quartile,
          stats::compute_sample_quantile(values, 0.5),
          upper_quartile,
          std::max(upper_quartile, *(std::ranges::upper_bound(values, upper_fence) - 1)),
          gather(outliers, downsample(outliers, max_outlier_count))};
}

}  // namespace thalweg::stats
