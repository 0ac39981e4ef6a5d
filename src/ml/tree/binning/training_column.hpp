#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>
#include <variant>
#include <vector>

#include "ml/tree/binning/binning.hpp"

namespace thalweg::ml {

using Bin = std::uint32_t;
inline constexpr Bin missing_bin = 0;  // Values start at bin 1; category c is bin c + 1.

struct BinnedColumn {
  // One per row, in the narrowest type that fits.
  std::variant<std::vector<std::uint8_t>, std::vector<Bin>> bin_indices;
  std::vector<double> bin_edges;  // One per bin; -infinity for `missing_bin`.
  std::vector<double> values;     // Each bin's value, for `Rule::exact` only.
  double mean = 0;
  bool is_category = false, has_missing = false;

  Bin bin_count() const { return bin_edges.size(); }
};

// One feature's training values. The binned column is cached per `BinningParams`, and shared by all
// fits.
class TrainingColumn {
 public:
  // For a categorical feature, `values` are below `category_count`; for a numeric feature,
  // `category_count` is 0.
  explicit TrainingColumn(std::vector<double> values, std::size_t category_count = 0)
      : values_(std::move(values)), category_count_(category_count) {}

  const std::vector<double>& values() const { return values_; }
  std::size_t category_count() const { return category_count_; }
  const BinnedColumn& get_binned(BinningParams binning) const;

 private:
  std::vector<double> values_;
  std::size_t category_count_;
  mutable std::mutex mutex_;
  mutable std::map<BinningParams, BinnedColumn> binned_cache_;
};

}  // namespace thalweg::ml
