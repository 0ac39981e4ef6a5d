#include "ml/tree/binning/binning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace thalweg::ml {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr float float_infinity = std::numeric_limits<float>::infinity();

std::vector<double> compute_midpoints(std::span<const ValueCount> values) {
  std::vector<double> bin_edges;
  for (std::size_t i = 1; i < values.size(); ++i) {
    bin_edges.push_back((values[i - 1].value + values[i].value) / 2);
  }
  return bin_edges;
}

// Returns percentiles by the inverted CDF, averaged where a percentile falls between two values.
std::vector<double> compute_percentile_edges(std::span<const double> sorted_values, int max_bins) {
  std::vector<double> bin_edges;
  for (int bin = 1; bin < max_bins; ++bin) {
    const double fraction = bin * (100.0 / max_bins) / 100;
    const double rank = static_cast<double>(sorted_values.size()) * fraction;
    const auto index = static_cast<std::size_t>(rank);
    const bool is_between_values = rank == std::floor(rank);
    bin_edges.push_back(is_between_values ? (sorted_values[index - 1] + sorted_values[index]) / 2
                                          : sorted_values[index]);
  }
  return bin_edges;
}

// Each bin starts at an observed value, and the last bin ends at about twice the maximum.
std::vector<double> compute_rank_edges(std::span<const double> sorted_values,
                                       std::size_t unique_count, std::size_t max_bins) {
  const auto previous_float = [](double start) {
    return std::nextafter(static_cast<float>(start), -float_infinity);
  };
  std::vector<double> bin_edges;
  auto start = sorted_values.begin();
  for (std::size_t bin = 1; bin < max_bins; ++bin) {
    const std::size_t rank = unique_count <= max_bins ? 0 : bin * sorted_values.size() / max_bins;
    start = std::max(sorted_values.begin() + rank,
                     std::upper_bound(start, sorted_values.end(), *start));
    if (start == sorted_values.end()) break;
    bin_edges.push_back(previous_float(*start));
  }
  bin_edges.push_back(previous_float(sorted_values.back() + std::abs(sorted_values.back()) + 1e-5));
  return bin_edges;
}

std::vector<double> compute_edges_by_rule(std::span<const double> sorted_values, bool has_missing,
                                          BinningParams binning) {
  const std::vector<ValueCount> values = count_unique_values(sorted_values);
  const bool fits_max_bins = values.size() <= static_cast<std::size_t>(binning.max_bins);
  switch (binning.rule) {
    case BinningParams::Rule::exact:
      return compute_midpoints(values);
    case BinningParams::Rule::percentiles:
      return fits_max_bins ? compute_midpoints(values)
                           : compute_percentile_edges(sorted_values, binning.max_bins);
    case BinningParams::Rule::greedy_counts:
      return compute_greedy_edges(values, binning.max_bins - has_missing, binning.min_rows_per_bin);
    case BinningParams::Rule::ranks:
      return compute_rank_edges(sorted_values, values.size(), binning.max_bins);
    case BinningParams::Rule::log_counts:
      return compute_log_count_edges(sorted_values, binning.max_bins - has_missing);
  }
  return {};
}

}  // namespace

std::vector<ValueCount> count_unique_values(std::span<const double> sorted_values) {
  std::vector<ValueCount> values;
  values.reserve(sorted_values.size());
  for (const double value : sorted_values) {
    if (values.empty() || values.back().value != value) values.push_back({value, 0});
    ++values.back().count;
  }
  return values;
}

std::vector<double> compute_bin_edges(std::span<const double> sorted_values, bool has_missing,
                                      BinningParams binning) {
  if (sorted_values.empty()) return {infinity};
  std::vector<double> bin_edges = compute_edges_by_rule(sorted_values, has_missing, binning);
  if (binning.is_single_precision()) {
    std::ranges::transform(bin_edges, bin_edges.begin(), widen_float_threshold);
  }
  if (binning.rule != BinningParams::Rule::ranks) bin_edges.push_back(infinity);
  bin_edges.erase(std::unique(bin_edges.begin(), bin_edges.end()), bin_edges.end());
  return bin_edges;
}

double widen_float_threshold(double bin_edge) {
  auto rounded_down = static_cast<float>(bin_edge);
  if (rounded_down > bin_edge) rounded_down = std::nextafter(rounded_down, -float_infinity);
  const double halfway = (double{rounded_down} + std::nextafter(rounded_down, float_infinity)) / 2;
  return static_cast<float>(halfway) == rounded_down ? halfway : std::nextafter(halfway, -infinity);
}

}  // namespace thalweg::ml
