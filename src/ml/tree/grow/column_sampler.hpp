#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "ml/tree/grow/row_partitioner.hpp"
#include "ml/tree/tree_params.hpp"

namespace thalweg::ml {

// Samples the candidate features for each tree, level and node.
class ColumnSampler {
 public:
  struct NodeFeatures {
    std::span<const FeatureIndex> sampled, fallback;  // Each in tie-breaking order.
  };

  ColumnSampler(std::size_t feature_count, ColumnSampling sampling, bool random_order);

  void set_allowed_features(std::span<const FeatureIndex> features) {
    allowed_features_.assign(features.begin(), features.end());
  }

  std::span<const FeatureIndex> sample_for_tree(Random& random);
  std::span<const FeatureIndex> sample_for_level(std::size_t depth, Random& random);
  NodeFeatures sample_for_node(std::size_t depth, Random& random);

 private:
  std::size_t compute_sample_size(std::size_t available_count, double fraction) const;
  void subsample_features(std::vector<FeatureIndex>& features, double fraction,
                          Random& random) const;

  ColumnSampling sampling_;
  bool random_order_;
  std::vector<FeatureIndex> allowed_features_, tree_features_, node_features_;
  std::vector<std::vector<FeatureIndex>> level_features_;
};

}  // namespace thalweg::ml
