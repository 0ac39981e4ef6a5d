#pragma once

#include <cstddef>
#include <vector>

#include "ml/tree/binning/training_column.hpp"
#include "ml/tree/gradients.hpp"

namespace thalweg::ml {

// The number of items past the end of an array that SIMD code may read or write.
inline constexpr std::size_t simd_padding = 64;

// A node's prefix sums over the bins of one feature. Entry i is the left child of a split after
// `bins[i]`, and the last entry is the node's total. Every bin that has rows of the node has an
// entry; a bin without rows may have an empty entry, which repeats the previous sums.
struct CumulativeHistogram {
  const GradientPair* sums = nullptr;
  const Bin* bins = nullptr;
  std::size_t size = 0, output_count = 1, stride = 0;
  bool may_have_empty_entries = false;

  const GradientPair* prefix_sums(std::size_t output = 0) const { return sums + output * stride; }
  GradientPair get_total(std::size_t output = 0) const { return prefix_sums(output)[size - 1]; }
  bool is_empty(std::size_t entry) const {
    return sums[entry].hessian == (entry == 0 ? 0 : sums[entry - 1].hessian);
  }
  bool has_missing() const { return bins[0] == missing_bin && !is_empty(0); }
};

// Storage for a `CumulativeHistogram` that is not a view of a node's stored histogram.
class HistogramBuffer {
 public:
  void reserve(std::size_t entry_count, std::size_t output_count) {
    output_count_ = output_count;
    stride_ = entry_count + simd_padding;
    if (prefix_sums_.size() < stride_ * output_count) prefix_sums_.resize(stride_ * output_count);
    if (bins_.size() < stride_) bins_.resize(stride_);
  }

  GradientPair* prefix_sums(std::size_t output = 0) { return &prefix_sums_[output * stride_]; }
  Bin* bins() { return bins_.data(); }
  CumulativeHistogram make_view(std::size_t size) const {
    return {prefix_sums_.data(), bins_.data(), size, output_count_, stride_};
  }

  CumulativeHistogram remove_empty_entries(const CumulativeHistogram& histogram) {
    if (!histogram.may_have_empty_entries) return histogram;
    reserve(histogram.size, histogram.output_count);
    std::size_t size = 0;
    for (std::size_t output = 0; output < output_count_; ++output) {
      size = 0;
      for (std::size_t entry = 0; entry < histogram.size; ++entry) {
        prefix_sums(output)[size] = histogram.prefix_sums(output)[entry];
        bins_[size] = histogram.bins[entry];
        size += !histogram.is_empty(entry);
      }
    }
    return make_view(size);
  }

 private:
  std::size_t output_count_ = 0, stride_ = 0;
  std::vector<GradientPair> prefix_sums_;
  std::vector<Bin> bins_;
};

}  // namespace thalweg::ml
