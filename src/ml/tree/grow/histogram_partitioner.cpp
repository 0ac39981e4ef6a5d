// The partitioner for large nodes: each node has a cumulative histogram of every feature. Only the
// smaller child is built from its rows; its sibling is obtained by subtraction from the parent.
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/sequence.hpp"
#include "ml/tree/grow/histogram.hpp"
#include "ml/tree/grow/row_partitioner.hpp"
#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

class HistogramPartitioner final : public RowPartitioner {
 public:
  explicit HistogramPartitioner(const BinnedFeatures& features)
      : RowPartitioner(features), feature_offsets_{0} {
    for (const BinnedColumn* column : features.columns) {
      feature_offsets_.push_back(feature_offsets_.back() +
                                 (column->bin_count() + pairs_per_cache_line - 1) /
                                     pairs_per_cache_line * pairs_per_cache_line);
    }
    bin_indices_ =
        make_indices(std::ranges::max(features.columns, {}, &BinnedColumn::bin_count)->bin_count());
  }

  CumulativeHistogram get_histogram(NodeRowRange range, FeatureIndex feature,
                                    HistogramBuffer&) const override {
    return {range.histogram + feature_offsets_[feature],
            bin_indices_.data(),
            features_.columns[feature]->bin_count(),
            gradients_->output_count(),
            feature_offsets_.back(),
            true};
  }

  GradientPair sum_gradients(NodeRowRange range, std::size_t output) const override {
    if (range.histogram == nullptr) return RowPartitioner::sum_gradients(range, output);
    return range.histogram[output * feature_offsets_.back() + feature_offsets_[1] - 1];
  }

  std::size_t estimate_histogram_cost(NodeRowRange) const override {
    return feature_offsets_.back() / features_.feature_count() / 2;
  }

  void release_node(NodeRowRange range) override {
    const std::scoped_lock lock(mutex_);
    free_list_.push_back(range.histogram);
  }

 private:
  // With fewer rows, a per-thread histogram costs more than it saves.
  static constexpr std::size_t min_rows_per_chunk = 1500;
  // The number of features whose histograms fit in the cache together.
  static constexpr std::size_t features_per_group = 32;

  std::size_t get_histogram_size() const {
    return gradients_->output_count() * feature_offsets_.back();
  }

  GradientPair* acquire_histogram() {
    const std::scoped_lock lock(mutex_);
    if (free_list_.empty()) {
      histograms_.push_back(
          hwy::AllocateAligned<GradientPair>(get_histogram_size() + simd_padding));
      if (!histograms_.back()) throw std::bad_alloc();
      std::uninitialized_fill_n(histograms_.back().get(), get_histogram_size() + simd_padding,
                                GradientPair{});
      return histograms_.back().get();
    }
    GradientPair* histogram = free_list_.back();
    free_list_.pop_back();
    return histogram;
  }

  void build_feature_group(std::span<const RowIndex> rows, FeatureIndex first_feature,
                           std::size_t output, GradientPair* histogram) const {
    const std::size_t feature_count =
        std::min(features_per_group, features_.feature_count() - first_feature);
    const std::size_t* offsets = &feature_offsets_[first_feature];
    std::array<GradientPair*, features_per_group> feature_histograms;
    for (std::size_t i = 0; i < feature_count; ++i)
      feature_histograms[i] = histogram + output * feature_offsets_.back() + offsets[i];
    std::memset(static_cast<void*>(feature_histograms[0]), 0,
                (offsets[feature_count] - offsets[0]) * sizeof(GradientPair));
    const auto accumulate = [&](const auto& row_major_bins) {
      add_rows_to_histograms(rows, gradients_->get_output(output).data(),
                             &row_major_bins[first_feature], features_.feature_count(),
                             std::span(feature_histograms).first(feature_count));
    };
    std::visit(accumulate, features_.bins_by_row);
    for (std::size_t i = 0; i < feature_count; ++i)
      compute_prefix_sums(feature_histograms[i], offsets[i + 1] - offsets[i]);
  }

  void fill_histogram(std::span<const RowIndex> rows, GradientPair* histogram) const {
    const std::size_t output_count = gradients_->output_count(),
                      group_count =
                          (features_.feature_count() + features_per_group - 1) / features_per_group;
    parallel_for_if_large(
        group_count * output_count,
        rows.size() * features_.feature_count() * output_count + get_histogram_size(),
        [&](std::size_t i) {
          build_feature_group(rows, i / output_count * features_per_group, i % output_count,
                              histogram);
        });
  }

  GradientPair* build_histogram(std::span<const RowIndex> rows) {
    const std::size_t chunk_count =
        std::min(rows.size() / min_rows_per_chunk, get_max_thread_count());
    if (chunk_count <= 1) {
      GradientPair* histogram = acquire_histogram();
      fill_histogram(rows, histogram);
      return histogram;
    }
    std::vector<GradientPair*> chunk_histograms(chunk_count);
    for_each_chunk(rows.size(), chunk_count,
                   [&](std::size_t i, std::size_t begin, std::size_t end) {
                     fill_histogram(rows.subspan(begin, end - begin),
                                    chunk_histograms[i] = acquire_histogram());
                   });
    for (GradientPair* chunk_histogram : std::span(chunk_histograms).subspan(1)) {
      add_scaled(chunk_histograms[0], chunk_histogram, 1, get_histogram_size());
      release_node({.histogram = chunk_histogram});
    }
    return chunk_histograms[0];
  }

  void initialize_root(NodeRowRange& root) override {
    if (std::exchange(output_count_, gradients_->output_count()) != gradients_->output_count())
      histograms_.clear();
    free_list_ = map_to_vector(histograms_, [](const auto& histogram) { return histogram.get(); });
    root.histogram = build_histogram(get_rows(root));
  }

  void initialize_children(NodeRowRange parent, NodeRowRange& left, NodeRowRange& right) override {
    left.histogram = right.histogram = parent.histogram;
    NodeRowRange& smaller = left.size() < right.size() ? left : right;
    if (smaller.size() == 0) return;
    smaller.histogram = build_histogram(get_rows(smaller));
    add_scaled(parent.histogram, smaller.histogram, -1, get_histogram_size());
  }

  // The offset of each feature's bins within one output, followed by the total size.
  std::vector<std::size_t> feature_offsets_;
  std::vector<Bin> bin_indices_;  // 0, 1, 2, ...
  std::size_t output_count_ = 0;
  std::mutex mutex_;
  std::vector<hwy::AlignedFreeUniquePtr<GradientPair[]>> histograms_;
  std::vector<GradientPair*> free_list_;
};

}  // namespace

std::unique_ptr<RowPartitioner> make_histogram_partitioner(const BinnedFeatures& features) {
  return std::make_unique<HistogramPartitioner>(features);
}

}  // namespace thalweg::ml
