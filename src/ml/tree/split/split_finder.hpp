#pragma once

#include <span>
#include <vector>

#include "ml/tree/grow/column_sampler.hpp"
#include "ml/tree/split/split.hpp"

namespace thalweg::ml {

// Finds a node's best split over its candidate features, in parallel if the node is large.
struct SplitFinder {
  const BinnedFeatures& features;
  const RowPartitioner& partitioner;
  const TreeParams& params;
  SplitEvaluator evaluator;
  Random random{0};  // The node's stream for random thresholds.

  // Returns the best split of `range`. Skips the features flagged in `is_feature_pruned`, and flags
  // those that do not score above `evaluator.min_score`. `is_feature_pruned` is empty unless
  // `params.limits.prune_features` is set.
  Split find_best_split(NodeRowRange range, ColumnSampler::NodeFeatures candidates,
                        std::span<std::uint8_t> is_feature_pruned) const;
};

}  // namespace thalweg::ml
