#include "ml/tree/grow/histogram.hpp"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/tree/grow/histogram.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 2 * pairs_per_cache_line> d;

// Bound by store throughput: there is one store per row and feature.
template <class BinType>
HWY_INLINE void accumulate_histograms(std::span<const RowIndex> rows, const GradientPair* pairs,
                                      const BinType* row_major_bins, std::size_t stride,
                                      std::span<GradientPair* const> histograms) {
  constexpr std::size_t prefetch_distance = 16, unroll_count = 4;
  const std::size_t feature_count = histograms.size(),
                    unrolled_end = feature_count / unroll_count * unroll_count;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const RowIndex prefetch_row = rows[std::min(i + prefetch_distance, rows.size() - 1)];
    __builtin_prefetch(pairs + prefetch_row);
    __builtin_prefetch(row_major_bins + prefetch_row * stride);
    __builtin_prefetch(row_major_bins + prefetch_row * stride + feature_count - 1);
    const GradientPair pair = pairs[rows[i]];
    const BinType* bins = row_major_bins + rows[i] * stride;
    // Loading four bins before storing any avoids memory disambiguation stalls.
    for (std::size_t feature = 0; feature < unrolled_end; feature += unroll_count) {
      GradientPair *first = histograms[feature] + bins[feature],
                   *second = histograms[feature + 1] + bins[feature + 1];
      GradientPair *third = histograms[feature + 2] + bins[feature + 2],
                   *fourth = histograms[feature + 3] + bins[feature + 3];
      const GradientPair a = *first + pair, b = *second + pair, c = *third + pair,
                         e = *fourth + pair;
      *first = a, *second = b, *third = c, *fourth = e;
    }
    for (std::size_t feature = unrolled_end; feature < feature_count; ++feature)
      histograms[feature][bins[feature]] += pair;
  }
}

void add_rows_uint8(std::span<const RowIndex> rows, const GradientPair* pairs,
                    const std::uint8_t* row_major_bins, std::size_t stride,
                    std::span<GradientPair* const> histograms) {
  accumulate_histograms(rows, pairs, row_major_bins, stride, histograms);
}

void add_rows_uint16(std::span<const RowIndex> rows, const GradientPair* pairs,
                     const std::uint16_t* row_major_bins, std::size_t stride,
                     std::span<GradientPair* const> histograms) {
  accumulate_histograms(rows, pairs, row_major_bins, stride, histograms);
}

void compute_prefix_sums(GradientPair* pairs, std::size_t count) {
#if HWY_TARGET == HWY_SCALAR
  std::partial_sum(pairs, pairs + count, pairs);
#else
  const hn::RebindToSigned<decltype(d)> di;
  const auto lane = hn::Iota(di, 0), lanes = hn::Set(di, hn::Lanes(d));
  const auto last_pair = hn::IndicesFromVec(d, (lane & hn::Set(di, 1)) + lanes - hn::Set(di, 2));
  auto carry = hn::Zero(d);
  for (double* position = &pairs->gradient; position < &pairs[count].gradient;
       position += hn::Lanes(d)) {
    auto prefix_sums = hn::Load(d, position);
    HWY_UNROLL(2)
    for (std::size_t shift = 2; shift < hn::Lanes(d); shift *= 2) {
      const auto source_lanes = (lane - hn::Set(di, shift)) & (lanes - hn::Set(di, 1));
      prefix_sums += hn::IfThenZeroElse(
          hn::FirstN(d, shift),
          hn::TableLookupLanes(prefix_sums, hn::IndicesFromVec(d, source_lanes)));
    }
    hn::Store(carry + prefix_sums, d, position);
    carry += hn::TableLookupLanes(prefix_sums, last_pair);
  }
#endif
}

void add_scaled(GradientPair* totals, const GradientPair* addends, double factor,
                std::size_t count) {
  double* destination = &totals->gradient;
  const double* source = &addends->gradient;
  for (std::size_t i = 0; i < 2 * count; i += hn::Lanes(d))
    hn::Store(hn::MulAdd(hn::Load(d, source + i), hn::Set(d, factor), hn::Load(d, destination + i)),
              d, destination + i);
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(add_rows_uint8);
HWY_EXPORT(add_rows_uint16);
HWY_EXPORT(compute_prefix_sums);
HWY_EXPORT(add_scaled);

void add_rows_to_histograms(std::span<const RowIndex> rows, const GradientPair* pairs,
                            const std::uint8_t* row_major_bins, std::size_t stride,
                            std::span<GradientPair* const> histograms) {
  HWY_DYNAMIC_DISPATCH(add_rows_uint8)(rows, pairs, row_major_bins, stride, histograms);
}

void add_rows_to_histograms(std::span<const RowIndex> rows, const GradientPair* pairs,
                            const std::uint16_t* row_major_bins, std::size_t stride,
                            std::span<GradientPair* const> histograms) {
  HWY_DYNAMIC_DISPATCH(add_rows_uint16)(rows, pairs, row_major_bins, stride, histograms);
}

void compute_prefix_sums(GradientPair* pairs, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(compute_prefix_sums)(pairs, count);
}

void add_scaled(GradientPair* totals, const GradientPair* addends, double factor,
                std::size_t count) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(totals, addends, factor, count);
}

}  // namespace thalweg::ml
#endif
