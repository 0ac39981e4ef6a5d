// The partitioner for small nodes and exact trees: for each feature, every node's rows are kept
// sorted by bin.
#include <algorithm>

#include "base/parallel.hpp"
#include "ml/tree/grow/row_partitioner.hpp"
#include "platform/memory.hpp"

namespace thalweg::ml {
namespace {

// Writes the prefix sums and bin of each non-empty bin, and returns their count. SIMD gathers are
// three times slower than this scalar loop.
std::size_t accumulate_by_bin(std::span<const RowInBin> entries, const GradientPair* pairs,
                              GradientPair* prefix_sums, Bin* bins) {
  GradientPair total;
  std::size_t last = 0;
  Bin previous = entries.front().bin;
#pragma GCC unroll 2
  for (const RowInBin entry : entries) {
    last += entry.bin != previous;
    previous = entry.bin;
    total += pairs[entry.row];
    prefix_sums[last] = total;
    bins[last] = entry.bin;
  }
  return last + 1;
}

void partition_entries(std::span<const RowInBin> entries, const std::uint8_t* goes_left,
                       RowInBin* out, std::size_t left_count) {
  std::size_t left = 0, right = left_count;
#pragma GCC unroll 2
  for (const RowInBin entry : entries) {
    const std::size_t is_left = goes_left[entry.row];
    out[right + ((left - right) & -is_left)] = entry;
    left += is_left;
    right += is_left ^ 1;
  }
}

// Each split moves a node's entries from one of the two `buffers_` to the other.
class SortedPartitioner final : public RowPartitioner {
 public:
  explicit SortedPartitioner(const BinnedFeatures& features)
      : RowPartitioner(features), goes_left_(features.row_count()) {
    // Left uninitialized, so that the pages which a subsample does not use are never committed.
    for (EntryBuffer& entry_buffer : buffers_) {
      entry_buffer = std::make_unique_for_overwrite<RowInBin[]>(features.sorted_rows.size());
      platform::advise_huge_pages(entry_buffer.get(),
                                  features.sorted_rows.size() * sizeof(RowInBin));
    }
  }

  CumulativeHistogram get_histogram(NodeRowRange range, FeatureIndex feature,
                                    HistogramBuffer& buffer) const override {
    buffer.reserve(std::min(range.size(), features_.columns[feature]->bin_count()),
                   gradients_->output_count());
    std::size_t size = 0;
    for (std::size_t output = 0; output < gradients_->output_count(); ++output) {
      size = accumulate_by_bin(get_entries(range, feature), gradients_->get_output(output).data(),
                               buffer.prefix_sums(output), buffer.bins());
    }
    return buffer.make_view(size);
  }

  std::size_t estimate_histogram_cost(NodeRowRange range) const override { return range.size(); }

 private:
  static constexpr std::uint32_t source_buffer = 2;
  // A sample this many times smaller than the data is faster to sort than to filter from all rows.
  static constexpr std::size_t min_sampling_ratio_to_sort = 32;

  std::size_t get_offset(NodeRowRange range, FeatureIndex feature) const {
    return feature * features_.row_count() + range.begin;
  }

  std::span<const RowInBin> get_entries(NodeRowRange range, FeatureIndex feature) const {
    const RowInBin* entry_buffer = range.buffer_index == source_buffer
                                       ? features_.sorted_rows.data()
                                       : buffers_[range.buffer_index].get();
    return {&entry_buffer[get_offset(range, feature)], range.size()};
  }

  void set_directions(NodeRowRange range, bool goes_left) {
    std::uint8_t* directions = goes_left_.data();
    for (const RowIndex row : get_rows(range)) directions[row] = goes_left;
  }

  void move_entries(NodeRowRange parent, NodeRowRange left) {
    parallel_for_if_large(
        tree_features_.size(), tree_features_.size() * parent.size(), [&](std::size_t i) {
          const FeatureIndex feature = tree_features_[i];
          RowInBin* out = &buffers_[left.buffer_index][get_offset(parent, feature)];
          partition_entries(get_entries(parent, feature), goes_left_.data(), out, left.size());
        });
  }

  // The sample is a proper subset, so the branchless write just past its end stays in bounds.
  void filter_sample() {
    const NodeRowRange all_rows{0, static_cast<std::uint32_t>(features_.row_count()),
                                source_buffer};
    parallel_for_if_large(tree_features_.size(), tree_features_.size() * all_rows.size(),
                          [&](std::size_t i) {
                            const std::uint8_t* is_sampled = goes_left_.data();
                            RowInBin* next = &buffers_[0][get_offset(all_rows, tree_features_[i])];
                            for (const RowInBin entry : get_entries(all_rows, tree_features_[i])) {
                              *next = entry;
                              next += is_sampled[entry.row];
                            }
                          });
  }

  void sort_sample() {
    for (const FeatureIndex feature : tree_features_) {
      const std::span sorted(&buffers_[0][get_offset({}, feature)], rows_.size());
      const auto fill_entries = [&](const auto& bin_of_row) {
        std::ranges::transform(rows_, sorted.begin(),
                               [&](RowIndex row) { return RowInBin{row, bin_of_row[row]}; });
      };
      std::visit(fill_entries, features_.columns[feature]->bin_indices);
      std::ranges::sort(sorted, {}, &RowInBin::bin);
    }
  }

  void initialize_root(NodeRowRange& root) override {
    root.buffer_index = source_buffer;
    if (root.size() == features_.row_count()) return;
    root.buffer_index = 0;
    if (root.size() * min_sampling_ratio_to_sort <= features_.row_count()) return sort_sample();
    std::ranges::fill(goes_left_, false);
    set_directions(root, true);
    filter_sample();
  }

  void initialize_children(NodeRowRange parent, NodeRowRange& left, NodeRowRange& right) override {
    left.buffer_index = right.buffer_index = parent.buffer_index;
    if (left.size() == 0 || right.size() == 0) return;
    left.buffer_index = right.buffer_index = parent.buffer_index == 0 ? 1 : 0;
    set_directions(left, true);
    set_directions(right, false);
    move_entries(parent, left);
  }

  using EntryBuffer = std::unique_ptr<RowInBin[]>;
  std::array<EntryBuffer, 2> buffers_;
  std::vector<std::uint8_t> goes_left_;  // Indexed by row, for the node being split.
};

}  // namespace

std::unique_ptr<RowPartitioner> make_sorted_partitioner(const BinnedFeatures& features) {
  return std::make_unique<SortedPartitioner>(features);
}

}  // namespace thalweg::ml
