// LightGBM's binning: negative, zero and positive values get separate bins, and each sign is
// divided into bins of about equal row count.
#include <algorithm>
#include <cmath>
#include <limits>

#include "ml/tree/binning/binning.hpp"

namespace thalweg::ml {
namespace {

constexpr double zero_threshold = 1e-35F;

double compute_edge_after(std::span<const ValueCount> values, std::size_t i) {
  return std::nextafter((values[i].value + values[i + 1].value) / 2,
                        std::numeric_limits<double>::infinity());
}

double count_rows(std::span<const ValueCount> values) {
  double row_count = 0;
  for (const ValueCount& value : values) row_count += value.count;
  return row_count;
}

void add_min_count_edges(std::span<const ValueCount> values, std::size_t min_rows,
                         std::vector<double>& bin_edges) {
  for (std::size_t i = 0, rows_in_bin = 0; i + 1 < values.size(); ++i) {
    rows_in_bin += values[i].count;
    if (rows_in_bin < min_rows) continue;
    bin_edges.push_back(compute_edge_after(values, i));
    rows_in_bin = 0;
  }
}

// A value with at least `min_frequent_count` rows gets its own bin. The other values share the
// remaining bins, whose target size is recomputed after each bin.
void add_equal_count_edges(std::span<const ValueCount> values, int bin_count,
                           std::vector<double>& bin_edges) {
  double remaining_rows = count_rows(values), remaining_bins = bin_count;
  const double min_frequent_count = remaining_rows / bin_count;
  const auto is_frequent = [&](std::size_t i) { return values[i].count >= min_frequent_count; };
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_frequent(i)) continue;
    remaining_rows -= values[i].count;
    --remaining_bins;
  }
  double mean_bin_size = remaining_rows / remaining_bins, rows_in_bin = 0;
  for (std::size_t i = 0; i + 1 < values.size() && bin_count > 1; ++i) {
    rows_in_bin += values[i].count;
    if (!is_frequent(i)) remaining_rows -= values[i].count;
    const double target_size = is_frequent(i + 1)
                                   ? std::min(mean_bin_size, std::max(1.0, mean_bin_size / 2))
                                   : mean_bin_size;
    if (!is_frequent(i) && rows_in_bin < target_size) continue;
    bin_edges.push_back(compute_edge_after(values, i));
    rows_in_bin = 0;
    --bin_count;
    if (!is_frequent(i)) mean_bin_size = remaining_rows / --remaining_bins;
  }
}

void add_same_sign_edges(std::span<const ValueCount> values, int bin_count, int min_rows,
                         std::vector<double>& bin_edges) {
  if (std::ssize(values) <= bin_count) return add_min_count_edges(values, min_rows, bin_edges);
  add_equal_count_edges(
      values, std::clamp(static_cast<int>(count_rows(values) / min_rows), 1, bin_count), bin_edges);
}

}  // namespace

std::vector<double> compute_greedy_edges(std::span<const ValueCount> values, int max_bins,
                                         int min_rows_per_bin) {
  const auto find_upper_bound = [&](double value) {
    return std::ranges::upper_bound(values, value, {}, &ValueCount::value);
  };
  const std::span negatives(values.begin(), find_upper_bound(-zero_threshold));
  const std::span positives(find_upper_bound(zero_threshold), values.end());

  std::vector<double> bin_edges;
  if (!negatives.empty()) {
    const double fraction = count_rows(negatives) / (count_rows(negatives) + count_rows(positives));
    const int bin_count = std::max(1, static_cast<int>(fraction * (max_bins - 1)));
    add_same_sign_edges(negatives, bin_count, min_rows_per_bin, bin_edges);
    bin_edges.push_back(-zero_threshold);
  }
  const int positive_bin_count = max_bins - 1 - static_cast<int>(bin_edges.size());
  if (!positives.empty() && positive_bin_count > 0) {
    bin_edges.push_back(zero_threshold);
    add_same_sign_edges(positives, positive_bin_count, min_rows_per_bin, bin_edges);
  }
  return bin_edges;
}

}  // namespace thalweg::ml
