// SIMD arithmetic on arrays of quantized gradient pairs. It is exact, so order does not matter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ml/tree/gradients.hpp"

namespace thalweg::ml {

// Each array is aligned to a cache line, and its length is a multiple of this.
inline constexpr std::size_t pairs_per_cache_line = 64 / sizeof(GradientPair);

// For each of `rows` and each feature f, adds `pairs[row]` to bin
// `row_major_bins[row * stride + f]` of `histograms[f]`.
void add_rows_to_histograms(std::span<const RowIndex> rows, const GradientPair* pairs,
                            const std::uint8_t* row_major_bins, std::size_t stride,
                            std::span<GradientPair* const> histograms);
void add_rows_to_histograms(std::span<const RowIndex> rows, const GradientPair* pairs,
                            const std::uint16_t* row_major_bins, std::size_t stride,
                            std::span<GradientPair* const> histograms);

// Replaces the first `count` of `pairs` by their inclusive prefix sums.
void compute_prefix_sums(GradientPair* pairs, std::size_t count);
void add_scaled(GradientPair* totals, const GradientPair* addends, double factor,
                std::size_t count);

}  // namespace thalweg::ml
