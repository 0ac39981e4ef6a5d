#include "stats/anova.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::stats {

Anova Anova::compute(std::span<const double> first_group, std::span<const double> second_group) {
  const double count = first_group.size() + second_group.size();
  if (first_group.empty() || second_group.empty() || count < 3) return {};
  const Moments first = Moments::compute(first_group), second = Moments::compute(second_group);
  const double difference = first.mean - second.mean;
  const double between_sum_squares =
      difference * difference * first_group.size() * second_group.size() / count;
  const double f = between_sum_squares /
                   ((first.sum_squared_deviations + second.sum_squared_deviations) / (count - 2));
  if (std::isnan(f)) return {};
  if (std::isinf(f)) return {f, 0};
  return {f, cdf(complement(boost::math::fisher_f(1, count - 2), f))};
}

std::vector<double> adjust_holm(std::vector<double> p_values) {
  auto order = filter_to_vector(make_indices(p_values.size()),
                                [&](std::size_t i) { return !std::isnan(p_values[i]); });
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  double running_max = 0;
  std::size_t remaining_count = order.size();
  for (const std::size_t i : order)
    p_values[i] = running_max = std::clamp(p_values[i] * remaining_count--, running_max, 1.0);
  return p_values;
}

}  // namespace thalweg::stats
