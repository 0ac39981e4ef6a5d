// CatBoost's binning: repeatedly bisects the bin that most increases the sum of log row counts.
#include <algorithm>
#include <cmath>
#include <queue>

#include "ml/tree/binning/binning.hpp"

namespace thalweg::ml {
namespace {

struct BinBisection {
  std::span<const double> values;
  std::size_t lower_count = 0;  // 0 if all values are equal.
  double gain = 0;

  bool operator<(const BinBisection& other) const {
    return gain != other.gain ? gain < other.gain : values.data() > other.values.data();
  }
};

// Equal values stay in one bin, so the boundary is just before or after the copies of the median.
BinBisection find_best_bisection(std::span<const double> values) {
  const auto median_range = std::ranges::equal_range(values, values[values.size() / 2]);
  BinBisection best{values};
  for (const auto boundary : {median_range.begin(), median_range.end()}) {
    const auto lower_size = static_cast<double>(boundary - values.begin());
    const double gain = lower_size * (values.size() - lower_size) / values.size();
    if (gain > best.gain) best = {values, static_cast<std::size_t>(lower_size), gain};
  }
  return best;
}

}  // namespace

std::vector<double> compute_log_count_edges(std::span<const double> sorted_values, int max_bins) {
  std::priority_queue<BinBisection> bins;
  bins.push(find_best_bisection(sorted_values));
  std::vector<double> bin_edges;
  while (std::ssize(bins) < max_bins && bins.top().lower_count != 0) {
    const auto [values, lower_size, gain] = bins.top();
    bins.pop();
    const auto middle = static_cast<float>((values[lower_size - 1] + values[lower_size]) / 2);
    bin_edges.push_back(middle < values[lower_size] ? middle : values[lower_size - 1]);
    bins.push(find_best_bisection(values.first(lower_size)));
    bins.push(find_best_bisection(values.subspan(lower_size)));
  }
  std::ranges::sort(bin_edges);
  return bin_edges;
}

}  // namespace thalweg::ml
