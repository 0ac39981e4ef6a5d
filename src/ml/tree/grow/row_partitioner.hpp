#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ml/tree/binning/binned_features.hpp"
#include "ml/tree/gradients.hpp"
#include "ml/tree/split/cumulative_histogram.hpp"

namespace thalweg::ml {

using FeatureIndex = std::uint32_t;

// Defines which bins of `feature` go left.
struct SplitCondition {
  FeatureIndex feature = 0;
  Bin split_bin = 0;  // The last bin that goes left. Numeric features only.
  bool default_left = true;
  std::span<const Bin> category_bins;
};

// The rows of one node: a range of the partitioned sample, and the location of the node's sorted
// entries (`buffer_index`) or `histogram`.
struct NodeRowRange {
  std::uint32_t begin = 0, end = 0;
  std::uint32_t buffer_index = 0;
  GradientPair* histogram = nullptr;

  std::uint32_t size() const { return end - begin; }
};

// Groups the rows of a growing tree by node, and builds a node's cumulative histogram for any
// feature. Both implementations give the same tree.
class RowPartitioner {
 public:
  static std::unique_ptr<RowPartitioner> create(const BinnedFeatures& features);
  virtual ~RowPartitioner() = default;

  // Begins a tree that may split on `features`, and returns the root's range. `gradients` and
  // `features` must stay alive until the tree is complete.
  NodeRowRange begin_tree(const Gradients& gradients, std::span<const FeatureIndex> features);
  // Returns the left and right children of `range`. If `build_histograms` is false, they have rows
  // but no histograms. With the histogram layout, threads may apply numeric splits to different
  // ranges concurrently.
  std::array<NodeRowRange, 2> partition_rows(NodeRowRange range, const SplitCondition& condition,
                                             bool build_histograms);
  std::span<const RowIndex> get_rows(NodeRowRange range) const {
    return {rows_.data() + range.begin, range.size()};
  }

  const Gradients& gradients() const { return *gradients_; }

  // Thread-safe. The result may point into `buffer`.
  virtual CumulativeHistogram get_histogram(NodeRowRange range, FeatureIndex feature,
                                            HistogramBuffer& buffer) const = 0;
  virtual GradientPair sum_gradients(NodeRowRange range, std::size_t output) const;
  // Returns the approximate number of loop iterations in `get_histogram`.
  virtual std::size_t estimate_histogram_cost(NodeRowRange range) const = 0;
  // Releases the histograms of a node that will not be split.
  virtual void release_node(NodeRowRange /*range*/) {}

 protected:
  explicit RowPartitioner(const BinnedFeatures& features)
      : features_(features), scratch_(features.row_count()) {}

  virtual void initialize_root(NodeRowRange& root) = 0;
  virtual void initialize_children(NodeRowRange parent, NodeRowRange& left,
                                   NodeRowRange& right) = 0;

  const BinnedFeatures& features_;
  const Gradients* gradients_ = nullptr;
  std::span<const FeatureIndex> tree_features_;
  std::vector<RowIndex> rows_, scratch_;

 private:
  std::uint32_t partition_by_bin(NodeRowRange range, const BinnedColumn& column,
                                 const auto& bin_goes_left);

  std::vector<std::uint8_t> category_goes_left_;
};

std::unique_ptr<RowPartitioner> make_sorted_partitioner(const BinnedFeatures& features);
std::unique_ptr<RowPartitioner> make_histogram_partitioner(const BinnedFeatures& features);

}  // namespace thalweg::ml
