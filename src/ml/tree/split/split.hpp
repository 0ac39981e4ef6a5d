#pragma once

#include <vector>

#include "base/random.hpp"
#include "ml/tree/grow/row_partitioner.hpp"
#include "ml/tree/split/split_evaluator.hpp"
#include "ml/tree/tree.hpp"
#include "ml/tree/tree_params.hpp"

namespace thalweg::ml {

// The best split of one node on one feature.
struct Split {
  double score = -1;  // Negative if there is no valid split.
  FeatureIndex feature = 0;
  // The nearest non-empty bin on each side of the threshold; `missing_bin` if there is none.
  Bin last_left = 0, first_right = 0;
  double random_threshold = 0;  // Only for `RandomThresholdMode::by_value`.
  bool node_has_missing = false, default_left = false;
  bool is_many_vs_many = false;
  std::vector<Bin> category_bins;  // The bins that go left.
};

// Each returns the best score of `feature`, and replaces `best` if that score is higher. For
// categorical features and random thresholds, `histogram` must have no empty entries.
double evaluate_numeric_splits(const CumulativeHistogram& histogram, FeatureIndex feature,
                               const BinnedColumn& column, const TreeParams& params,
                               const SplitEvaluator& evaluator, Random random, Split& best);
double evaluate_categorical_splits(const CumulativeHistogram& histogram, FeatureIndex feature,
                                   const BinnedColumn& column, const CategoricalSplitParams& params,
                                   SplitEvaluator evaluator, Split& best);

CategorySet bins_to_categories(std::span<const Bin> bins);

// A numeric split's last left bin and threshold value, chosen by `TreeParams::ties`.
struct Threshold {
  Bin split_bin;
  double value;
};
Threshold compute_threshold(const Split& split, const BinnedColumn& column,
                            const TreeParams& params);

bool choose_default_left(const Split& split, const BinnedColumn& column, const TreeParams& params,
                         double threshold, bool left_is_larger);

}  // namespace thalweg::ml
