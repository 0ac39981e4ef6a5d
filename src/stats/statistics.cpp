#include "stats/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/sequence.hpp"

namespace thalweg::stats {
namespace {

double compute_skewness(std::span<const double> values) {
  const auto [mean, sum_squared_deviations] = Moments::compute(values);
  double sum_cubed_deviations = 0;
  for (const double value : values)
    sum_cubed_deviations += (value - mean) * (value - mean) * (value - mean);
  return divide_or_nan(sum_cubed_deviations * std::sqrt(values.size()),
                       std::pow(sum_squared_deviations, 1.5));
}

}  // namespace

// Summing offsets from the first value makes the variance of equal values exactly 0.
Moments Moments::compute(std::span<const double> values) {
  if (values.empty()) return {};
  double offset_sum = 0;
  for (const double value : values) offset_sum += value - values[0];
  Moments moments{values[0] + offset_sum / values.size()};
  for (const double value : values)
    moments.sum_squared_deviations += (value - moments.mean) * (value - moments.mean);
  return moments;
}

std::vector<double> drop_missing(std::span<const double> values) {
  std::vector<double> present_values;
  present_values.reserve(values.size());
  std::ranges::copy_if(values, std::back_inserter(present_values),
                       [](double value) { return !std::isnan(value); });
  return present_values;
}

double compute_sample_quantile(std::vector<double> values, double probability) {
  if (values.empty()) return missing_value;
  const double rank = probability * (values.size() - 1);
  const auto lower = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, lower);
  if (lower + 1 == values.end()) return *lower;
  return std::lerp(*lower, *std::min_element(lower + 1, values.end()), rank - std::floor(rank));
}

double compute_correlation(std::span<const double> x, std::span<const double> y) {
  const Moments x_moments = Moments::compute(x), y_moments = Moments::compute(y);
  double product_sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    product_sum += (x[i] - x_moments.mean) * (y[i] - y_moments.mean);
  return std::clamp(divide_or_nan(product_sum, std::sqrt(x_moments.sum_squared_deviations) *
                                                   std::sqrt(y_moments.sum_squared_deviations)),
                    -1.0, 1.0);
}

double compute_pairwise_correlation(std::span<const double> x, std::span<const double> y) {
  std::vector<std::uint32_t> complete_indices = make_indices(x.size());
  std::erase_if(complete_indices, [&](std::uint32_t i) { return std::isnan(x[i] + y[i]); });
  return compute_correlation(gather(x, complete_indices), gather(y, complete_indices));
}

std::vector<double> compute_ranks(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return map_to_vector(values, [&](double value) {
    const auto ties = std::ranges::equal_range(sorted, value);
    return static_cast<double>(ties.begin() - sorted.begin()) + (ties.size() - 1) / 2.0;
  });
}

double compute_half_min_positive(std::span<const double> values) {
  double min_positive = missing_value;
  for (const double value : values)
    min_positive = value > 0 ? std::fmin(min_positive, value) : min_positive;
  return min_positive / 2;
}

std::vector<double> log_transform(std::span<const double> values) {
  const double floor = compute_half_min_positive(values);
  return map_to_vector(values, [&](double value) { return std::log(std::max(value, floor)); });
}

double compute_log_reducible_skewness(std::span<const double> values) {
  const double skewness = compute_skewness(values);
  return skewness > 0 && std::ranges::min(values) >= 0 &&
                 std::abs(compute_skewness(log_transform(values))) < skewness
             ? skewness
             : 0;
}

}  // namespace thalweg::stats
