// The split search over a cumulative histogram. A node's score is G^2 / (H + l2) summed over the
// outputs, where G is the L1-thresholded gradient sum and H the hessian sum. A split's gain is the
// sum of its children's scores minus the parent's.
#pragma once

#include <algorithm>
#include <cstddef>

#include "ml/tree/split/cumulative_histogram.hpp"
#include "ml/tree/tree_params.hpp"

namespace thalweg::ml {

struct SplitEvaluator {
  GradientQuantizer quantizer;
  Penalty penalty;
  double min_rows = 1, min_hessian = 0;
  double min_score = HUGE_VAL;

  double apply_l1(double gradient) const { return std::max(std::abs(gradient) - penalty.l1, 0.0); }
  double compute_score(GradientPair sums) const {
    return apply_l1(sums.gradient) * apply_l1(sums.gradient) /
           (quantizer.decode_hessian(sums) + penalty.l2);
  }
  double compute_leaf_value(GradientPair sums) const {
    return -std::copysign(apply_l1(sums.gradient), sums.gradient) /
           (quantizer.decode_hessian(sums) + penalty.l2);
  }
};

struct ScoredEntry {
  double score = -1;  // Negative if no entry satisfies the constraints.
  std::size_t index = 0;
};

struct EntryRange {
  std::size_t first, end;
  bool prefer_last = false;  // On a tie; if false, the first entry is chosen.
  // If no score exceeds `best_score`, the index is not computed and the returned score may be too
  // low. It still exceeds the evaluator's `min_score` if any entry's score does.
  double best_score = -1;
};

// Returns the entry in `entries` that scores highest as the left child of a split. If
// `missing_goes_right` is true, entry 0 is subtracted from every left child.
ScoredEntry find_best_threshold(const CumulativeHistogram& histogram, const EntryRange& entries,
                                bool missing_goes_right, const SplitEvaluator& evaluator);

// Sets `row_counts[i]` to round(node rows * hessian of entry i / node hessian). Returns their sum.
double estimate_entry_row_counts(const CumulativeHistogram& histogram,
                                 const GradientQuantizer& quantizer, double* row_counts);

}  // namespace thalweg::ml
