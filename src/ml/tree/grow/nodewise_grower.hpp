#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "ml/tree/split/split_finder.hpp"
#include "ml/tree/tree.hpp"

namespace thalweg::ml {

// Grows trees in which each node has its own split. One grower is reused for many trees, so its
// buffers are allocated once. A leaf's values are the Newton steps of its outputs.
class NodewiseGrower {
 public:
  NodewiseGrower(const BinnedFeatures& features, const TreeParams& params);

  void set_allowed_features(std::span<const FeatureIndex> features) {
    sampler_.set_allowed_features(features);
  }
  Tree grow(Gradients& gradients, Random& random);

  // Returns each row's leaf in the last tree. Only the entries of sampled rows are valid.
  std::span<const std::uint32_t> get_sampled_leaf_indices() const { return leaf_indices_; }
  // Returns each row's leaf in the last tree, including the rows outside the sample.
  std::span<const std::uint32_t> compute_leaf_indices();

 private:
  struct Leaf {
    std::uint32_t node;
    NodeRowRange range;
    int depth = 0;
    double extra_l2 = 0;
    std::vector<std::uint8_t> is_feature_pruned;  // One per feature.
    double gain = 0, priority = 0;
    Split split;

    bool operator<(const Leaf& other) const {
      return priority != other.priority ? priority < other.priority : node > other.node;
    }
  };

  bool can_split(std::uint32_t row_count, int depth) const;
  bool is_pure(NodeRowRange range) const;
  void compute_node_sums(const Leaf& leaf);
  bool find_split(Leaf& leaf, Random& random);
  void add_leaf(Leaf leaf, bool has_histograms, Random& random);
  void expand_leaf(const Leaf& leaf, bool is_last, Random& random);
  void finalize_leaf(const Leaf& leaf);

  const BinnedFeatures& features_;
  const TreeParams params_;
  const std::unique_ptr<RowPartitioner> partitioner_;
  ColumnSampler sampler_;
  SplitFinder finder_;
  const Gradients* gradients_ = nullptr;
  Tree tree_;
  std::vector<GradientPair> node_sums_;  // Indexed by node, then output.
  std::vector<Leaf> frontier_;           // A heap of the leaves that have a split.
  std::vector<std::uint32_t> leaf_indices_;
};

}  // namespace thalweg::ml
