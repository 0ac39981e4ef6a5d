#include "document/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "base/measurement.hpp"

namespace thalweg::document {
namespace {

// Sums the offsets from the first value, so that the mean of a constant is exact.
double compute_shifted_mean(std::span<const double> values) {
  if (values.empty()) return missing_value;
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / values.size();
}

double compute_covariance(std::span<const double> first, std::span<const double> second) {
  const double first_mean = compute_shifted_mean(first), second_mean = compute_shifted_mean(second);
  double sum = 0;
  for (std::size_t i = 0; i < first.size(); ++i)
    sum += (first[i] - first_mean) * (second[i] - second_mean);
  return sum / first.size();
}

}  // namespace

Agreement compute_agreement(std::span<const double> observed, std::span<const double> predicted) {
  const double observed_sd = std::sqrt(compute_covariance(observed, observed));
  const double predicted_sd = std::sqrt(compute_covariance(predicted, predicted));
  const double covariance = compute_covariance(observed, predicted);
  const double slope = covariance / (observed_sd * observed_sd), x = covariance / observed_sd;
  return {.observed_sd = observed_sd,
          .predicted_sd = predicted_sd,
          .correlation = x / predicted_sd,
          .slope = slope,
          .intercept = compute_shifted_mean(predicted) - slope * compute_shifted_mean(observed),
          .taylor_x = x,
          .taylor_y = std::sqrt(std::max(predicted_sd * predicted_sd - x * x, 0.0))};
}

Extent compute_robust_extent(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t tail_count = values.size() / 50;
  const double low = values[tail_count], high = values[values.size() - 1 - tail_count],
               span = high - low;
  return span == 0 ? Extent{values.front(), values.back()} : Extent{low - span, high + span};
}

std::vector<double> round_to_digits(std::vector<double> values, int digits) {
  for (double& value : values) {
    if (!std::isnormal(value)) continue;
    const double scale = std::pow(10, digits - std::ceil(std::log10(std::abs(value))));
    if (std::isfinite(scale)) value = std::round(value * scale) / scale;
  }
  return values;
}

bool should_use_log_axis(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const std::size_t non_positive_count =
      std::erase_if(values, [](double value) { return value <= 0; });
  if (values.empty() || non_positive_count > values.size() / 20) return false;
  const auto [min_value, max_value] = std::ranges::minmax(values);
  const auto median = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, median);
  // True if half of the samples would fall in the lowest eighth of a linear axis.
  return max_value >= 10 * min_value && *median - min_value < (max_value - min_value) / 8;
}

}  // namespace thalweg::document
