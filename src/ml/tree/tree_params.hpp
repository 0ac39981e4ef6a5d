// The parameters with which the tree engine reproduces each reference library's trees.
//
// Bins that are empty in a node make several thresholds tie. These partition the training rows
// identically but not new samples, so tie-breaking is a parameter too.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include "ml/tree/binning/binning.hpp"

namespace thalweg::ml {

enum class GrowthPolicy { depth_first, breadth_first, best_first };

struct TreeLimits {
  std::optional<int> max_depth, max_leaves;
  int min_rows_to_split = 2, min_rows_per_leaf = 1;
  double min_hessian_per_leaf = 0;
  double min_gain = 0;
  // Split an impure node even at zero gain, since a split below it may have positive gain.
  bool split_until_pure = false;
  // A feature whose gain in a node does not exceed `min_gain` is skipped in the node's subtree.
  bool prune_features = false;
  // Estimate a bin's row count as round(node rows * bin hessian / node hessian).
  bool estimate_row_counts = false;
};

struct Penalty {
  double l1 = 0, l2 = 0;
};

enum class ThresholdTieRule { lowest, highest, midpoint };

// `threshold_rule` applies to nodes without missing values. Other nodes use the highest threshold
// if missing values go left, and the lowest if they go right.
struct TieBreaking {
  ThresholdTieRule threshold_rule = ThresholdTieRule::lowest;
  bool prefer_missing_left = false;   // If both directions have the same score.
  bool random_feature_order = false;  // If false, the first feature wins a tie.
};

// The default direction of a split whose training rows had no missing values.
enum class MissingDirection { left, right, larger_child, as_zero, as_mean };
struct UnseenMissingPolicy {
  MissingDirection absent_from_node = MissingDirection::right,
                   absent_from_column = MissingDirection::right;
};

// Categories are sorted by gradient / (hessian + `smoothing`), and a prefix or suffix goes left.
// The others, including those with fewer than `min_rows` rows, go right.
struct CategoricalSplitParams {
  // With at most this many categories, one-vs-rest splits are used instead.
  int max_one_vs_rest_categories = 0;
  double smoothing = 0;
  double min_rows = 1;
  int max_set_size = std::numeric_limits<int>::max();
  // The minimum row count between consecutive candidates, and in the right child.
  int min_rows_per_group = 1;
  double extra_l2 = 0;
  bool missing_is_category = true;
  // Prefixes extend to the middle category; the longest suffix is shorter by this count.
  int suffix_length_reduction = 0;
  // If true, categories with no rows in a node go where a zero gradient would; otherwise right.
  bool absent_has_zero_gradient = false;
  MissingDirection unseen_missing = MissingDirection::right;
};

// The fraction of features sampled per tree, of those per level, and of those per node.
struct ColumnSampling {
  double per_tree = 1, per_level = 1, per_node = 1;
  double rounding_offset = 0;  // Added to a sample size before it is rounded down.
  // Keep sampling features for a node until one is not constant in it.
  bool resample_if_constant = false;
};

// How a feature's threshold is chosen. `none`: the best one. `by_value`: uniformly between the
// node's minimum and maximum, which requires one bin per value. `by_rank`: uniformly among the
// candidate splits.
enum class RandomThresholdMode { none, by_value, by_rank };

struct TreeParams {
  BinningParams binning;
  GrowthPolicy growth = GrowthPolicy::depth_first;
  TreeLimits limits;
  Penalty penalty;
  TieBreaking ties;
  UnseenMissingPolicy unseen_missing;
  CategoricalSplitParams categorical;
  ColumnSampling sampling;
  RandomThresholdMode random_threshold = RandomThresholdMode::none;
  bool cover_is_row_count = false;  // If false, cover is the hessian sum.
};

}  // namespace thalweg::ml
