// Discretizes a numeric feature into bins, which no split subdivides. A bin's edge is its inclusive
// upper bound. Each reference library computes edges differently, and reproducing its predictions
// requires the same edges.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace thalweg::ml {

struct BinningParams {
  enum class Rule {
    exact,          // Exact CART. Missing values take the column's mean.
    percentiles,    // HistGBRT
    greedy_counts,  // LightGBM
    ranks,          // XGBoost
    log_counts,     // CatBoost
  };
  Rule rule = Rule::exact;
  int max_bins = 255;
  int min_rows_per_bin = 1;

  bool is_single_precision() const {
    return rule != Rule::percentiles && rule != Rule::greedy_counts;
  }
  auto operator<=>(const BinningParams&) const = default;
};

struct ValueCount {
  double value;
  std::size_t count;
};

std::vector<ValueCount> count_unique_values(std::span<const double> sorted_values);

// Returns the ascending bin edges for `sorted_values`, including the last bin's.
std::vector<double> compute_bin_edges(std::span<const double> sorted_values, bool has_missing,
                                      BinningParams binning);
std::vector<double> compute_greedy_edges(std::span<const ValueCount> values, int max_bins,
                                         int min_rows_per_bin);
std::vector<double> compute_log_count_edges(std::span<const double> sorted_values, int max_bins);

// Returns the greatest double x with `float(x) <= bin_edge`. With this threshold, a learner that
// rounds its features to single precision needs no rounding at prediction time.
double widen_float_threshold(double bin_edge);

}  // namespace thalweg::ml
