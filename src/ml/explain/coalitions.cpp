#include "ml/explain/coalitions.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/explain/coalitions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The number of coalition vectors kept in registers during a loop over the leaves.
constexpr std::size_t unroll_count = 4;

template <class Lanes>
HWY_INLINE auto load_bits(Lanes d, const CoalitionBits& bits, std::size_t first) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(bits.data()) + first / 8;
  if (hn::Lanes(d) >= 8) return hn::LoadMaskBits(d, bytes);
  const std::array<std::uint8_t, 8> shifted{static_cast<std::uint8_t>(*bytes >> (first % 8))};
  return hn::LoadMaskBits(d, shifted.data());
}

void sum_reached_leaves(std::span<const ReachedLeaf> leaves, double base_score, std::size_t count,
                        double* totals) {
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t first = 0; first < count; first += unroll_count * lanes) {
    std::array<hn::Vec<decltype(d)>, unroll_count> sums;
    sums.fill(hn::Set(d, base_score));
    for (const ReachedLeaf& leaf : leaves) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < unroll_count; ++i) {
        sums[i] += hn::IfThenElseZero(load_bits(d, *leaf.coalitions, first + i * lanes),
                                      hn::Set(d, leaf.value));
      }
    }
    for (std::size_t i = 0; i < unroll_count; ++i)
      hn::StoreU(sums[i], d, totals + first + i * lanes);
  }
}

void find_weighted_medians(std::span<const ReachedLeaf> leaves, std::int32_t majority_weight,
                           std::size_t count, double* medians) {
  const hn::ScalableTag<std::int32_t> d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<std::int32_t, coalitions_per_batch> median_indices;
  for (std::size_t first = 0; first < count; first += unroll_count * lanes) {
    // `surplus` is negative until `majority_weight` is reached, so summing its sign bits counts the
    // leaves before the median.
    std::array<hn::Vec<decltype(d)>, unroll_count> surplus, leaves_before_median;
    surplus.fill(hn::Set(d, -majority_weight));
    leaves_before_median.fill(hn::Zero(d));
    for (const ReachedLeaf& leaf : leaves) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < unroll_count; ++i) {
        const auto reaches = load_bits(d, *leaf.coalitions, first + i * lanes);
        surplus[i] = hn::IfThenElse(reaches, surplus[i] + hn::Set(d, leaf.tree_weight), surplus[i]);
        leaves_before_median[i] -= hn::BroadcastSignBit(surplus[i]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < unroll_count; ++i)
      hn::StoreU(leaves_before_median[i], d, &median_indices[first + i * lanes]);
  }
  for (std::size_t i = 0; i < count; ++i) medians[i] = leaves[median_indices[i]].value;
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(sum_reached_leaves);
HWY_EXPORT(find_weighted_medians);

void sum_reached_leaves(std::span<const ReachedLeaf> leaves, double base_score, std::size_t count,
                        double* totals) {
  HWY_DYNAMIC_DISPATCH(sum_reached_leaves)(leaves, base_score, count, totals);
}

void find_weighted_medians(std::span<const ReachedLeaf> leaves, std::int32_t majority_weight,
                           std::size_t count, double* medians) {
  HWY_DYNAMIC_DISPATCH(find_weighted_medians)(leaves, majority_weight, count, medians);
}

}  // namespace thalweg::ml
#endif
