#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace thalweg::ml {

// Returns an unsigned integer that orders like `value` and is faster to compare.
inline std::uint64_t to_sort_key(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);  // Maps -0.0 to +0.0.
  return bits ^ ((bits >> 63) | std::numeric_limits<std::int64_t>::min());
}

// Computes a value's rank: the number of ascending `boundaries` below it. The binary search is
// branchless, over keys in Eytzinger (heap) layout.
class RankFinder {
 public:
  explicit RankFinder(std::span<const double> boundaries)
      : depth_(std::bit_width(boundaries.size())), keys_(std::size_t{1} << depth_) {
    for (std::size_t rank = 1; rank < keys_.size(); ++rank) {
      keys_[(rank + keys_.size()) >> (std::countr_zero(rank) + 1)] =
          to_sort_key(rank <= boundaries.size() ? boundaries[rank - 1] : HUGE_VAL);
    }
  }

  // Calls `callback(i, rank)` for each `values[i]`. The rank of NaN is unspecified.
  void find_ranks(std::span<const double> values, auto callback) const {
    std::size_t i = 0;
    for (; i + interleave_count <= values.size(); i += interleave_count)
      search_batch<interleave_count>(&values[i], i, callback);
    for (; i < values.size(); ++i) search_batch<1>(&values[i], i, callback);
  }

 private:
  static constexpr std::size_t interleave_count = 8;  // Interleaved searches hide load latency.

  template <std::size_t count>
  void search_batch(const double* values, std::size_t first, auto& callback) const {
    std::array<std::uint64_t, count> keys, heap_indices;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) keys[i] = to_sort_key(values[i]), heap_indices[i] = 1;
    for (int level = 0; level < depth_; ++level) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i)
        heap_indices[i] += heap_indices[i] + (keys_[heap_indices[i]] < keys[i]);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i)
      callback(first + i, heap_indices[i] - (std::size_t{1} << depth_));
  }

  int depth_;
  std::vector<std::uint64_t> keys_;  // The root is 1, and the children of p are 2p and 2p + 1.
};

}  // namespace thalweg::ml
