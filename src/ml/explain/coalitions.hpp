// A coalition is the set of features that take their values from the explained row; the others take
// theirs from a background row. Coalitions are stored as bitsets, so that one tree traversal
// evaluates a whole batch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace thalweg::ml {

inline constexpr std::size_t coalitions_per_batch = 1024;

// One bit for each coalition of a batch.
struct alignas(64) CoalitionBits : std::array<std::uint64_t, coalitions_per_batch / 64> {};

class Coalitions {
 public:
  Coalitions(std::size_t count, std::size_t feature_count)
      : count_(count),
        batches_((count + coalitions_per_batch - 1) / coalitions_per_batch,
                 std::vector<CoalitionBits>(feature_count)) {}

  void add_feature(std::size_t coalition, std::size_t feature) {
    const std::size_t bit = coalition % coalitions_per_batch;
    batches_[coalition / coalitions_per_batch][feature][bit / 64] |= std::uint64_t{1} << (bit % 64);
  }

  std::size_t size() const { return count_; }
  // Returns, for each batch and feature, the bitset of coalitions that contain the feature.
  const std::vector<std::vector<CoalitionBits>>& batches() const { return batches_; }

 private:
  std::size_t count_;
  std::vector<std::vector<CoalitionBits>> batches_;
};

// A leaf, and the coalitions that reach it.
struct ReachedLeaf {
  double value;
  std::int32_t tree_weight;
  const CoalitionBits* coalitions;
};

// Both functions write results for the first `count` coalitions of a batch, and may write up to
// `coalitions_per_batch` values.
void sum_reached_leaves(std::span<const ReachedLeaf> leaves, double base_score, std::size_t count,
                        double* totals);
// `leaves` must be sorted by value, and each coalition's leaves must have a total weight of at
// least `majority_weight`.
void find_weighted_medians(std::span<const ReachedLeaf> leaves, std::int32_t majority_weight,
                           std::size_t count, double* medians);

}  // namespace thalweg::ml
