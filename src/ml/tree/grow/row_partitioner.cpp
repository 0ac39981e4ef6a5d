#include "ml/tree/grow/row_partitioner.hpp"

#include <algorithm>
#include <cstring>

#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {

std::unique_ptr<RowPartitioner> RowPartitioner::create(const BinnedFeatures& features) {
  return features.uses_histograms() ? make_histogram_partitioner(features)
                                    : make_sorted_partitioner(features);
}

NodeRowRange RowPartitioner::begin_tree(const Gradients& gradients,
                                        std::span<const FeatureIndex> features) {
  gradients_ = &gradients;
  tree_features_ = features;
  rows_ = gradients.sampled_rows;
  NodeRowRange root{.end = static_cast<std::uint32_t>(rows_.size())};
  initialize_root(root);
  return root;
}

GradientPair RowPartitioner::sum_gradients(NodeRowRange range, std::size_t output) const {
  const std::span<const GradientPair> pairs = gradients_->get_output(output);
  return sum_over_rows(range.size(), [&](std::size_t i) { return pairs[rows_[range.begin + i]]; });
}

// A stable, branchless partition. Returns the index at which the right child begins.
std::uint32_t RowPartitioner::partition_by_bin(NodeRowRange range, const BinnedColumn& column,
                                               const auto& bin_goes_left) {
  RowIndex *const rows = rows_.data() + range.begin, *const scratch = scratch_.data() + range.begin;
  // Within a block, left rows are compacted in place, and right rows are copied to `scratch`.
  struct BlockPartition {
    std::size_t begin, left_count, right_count;
  };
  const auto partition_block = [&](std::size_t begin, std::size_t end) {
    const auto partition_bins = [=](const auto& bin_of_row) {
      const auto* bins = bin_of_row.data();
      std::size_t left = begin;
#pragma GCC unroll 2
      for (std::size_t i = begin; i < end; ++i) {
        const RowIndex row = rows[i];
        rows[left] = scratch[begin + i - left] = row;
        left += bin_goes_left(bins[row]);
      }
      return BlockPartition{begin, left - begin, end - left};
    };
    return std::visit(partition_bins, column.bin_indices);
  };
  const auto merge_blocks = [&](BlockPartition first, BlockPartition next) {
    std::memmove(rows + first.left_count, rows + next.begin, next.left_count * sizeof(RowIndex));
    std::memmove(scratch + first.right_count, scratch + next.begin,
                 next.right_count * sizeof(RowIndex));
    return BlockPartition{0, first.left_count + next.left_count,
                          first.right_count + next.right_count};
  };
  const BlockPartition merged = reduce_row_blocks(range.size(), partition_block, merge_blocks);
  std::copy_n(scratch, merged.right_count, rows + merged.left_count);
  return range.begin + merged.left_count;
}

std::array<NodeRowRange, 2> RowPartitioner::partition_rows(NodeRowRange range,
                                                           const SplitCondition& condition,
                                                           bool build_histograms) {
  const BinnedColumn& column = *features_.columns[condition.feature];
  std::uint32_t right_begin = 0;
  if (column.is_category) {
    category_goes_left_.assign(column.bin_count(), false);
    for (const Bin bin : condition.category_bins) category_goes_left_[bin] = true;
    right_begin =
        partition_by_bin(range, column, [&](Bin bin) { return category_goes_left_[bin] != 0; });
  } else {
    // If missing values go right, `bin - first` wraps around to the maximum for `missing_bin`.
    const Bin first = condition.default_left ? 0 : 1, last = condition.split_bin - first;
    right_begin = partition_by_bin(range, column, [=](Bin bin) { return bin - first <= last; });
  }
  std::array children{NodeRowRange{range.begin, right_begin}, NodeRowRange{right_begin, range.end}};
  if (build_histograms) {
    initialize_children(range, children[0], children[1]);
  } else {
    release_node(range);
  }
  return children;
}

}  // namespace thalweg::ml
