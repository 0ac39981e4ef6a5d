#include <numeric>
#include <optional>

#include "ml/tree/split/split.hpp"

namespace thalweg::ml {

namespace {

// Estimates a bin's row count as round(node rows * bin hessian / node hessian).
class RowCountEstimator {
 public:
  RowCountEstimator(const CumulativeHistogram& histogram, const GradientQuantizer& quantizer,
                    int min_rows_per_leaf)
      : size_(histogram.size),
        row_count_(quantizer.decode_row_count(histogram.get_total())),
        min_rows_(std::max(min_rows_per_leaf, 1)) {
    thread_local std::vector<double> thread_buffer;
    if (thread_buffer.size() < size_ + simd_padding) thread_buffer.resize(size_ + simd_padding);
    entry_counts_ = thread_buffer.data();
    estimated_total_ = estimate_entry_row_counts(histogram, quantizer, entry_counts_);
    missing_count_ = histogram.has_missing() ? entry_counts_[0] : 0;
  }

  // Returns the subrange of `entries` that leaves at least `min_rows_` rows in each child. One
  // child is counted bin by bin, and the other is the remainder. The counted child is the right
  // one, unless both `missing_goes_right` and `has_negatives` are true.
  EntryRange restrict_to_min_rows(EntryRange entries, bool missing_goes_right,
                                  bool has_negatives) const {
    const double missing_count = missing_goes_right ? missing_count_ : 0;
    const double surplus = missing_goes_right && has_negatives ? 0 : estimated_total_ - row_count_;
    const double min_left_rows = min_rows_ + missing_count + surplus,
                 max_left_rows = row_count_ - min_rows_ + missing_count + surplus;
    std::size_t first = 0, end = size_;
    double cumulative_count = 0;
    while (first < size_ && cumulative_count + entry_counts_[first] < min_left_rows)
      cumulative_count += entry_counts_[first++];
    cumulative_count = estimated_total_;
    while (end > first && cumulative_count > max_left_rows)
      cumulative_count -= entry_counts_[--end];
    return {std::max(entries.first, first), std::min(entries.end, end), entries.prefer_last};
  }

 private:
  std::size_t size_;
  double row_count_, min_rows_, estimated_total_, missing_count_;
  double* entry_counts_;
};

// Returns the nearest non-empty bin on each side of the split after `entry`; `missing_bin` if there
// is none.
std::pair<Bin, Bin> find_adjacent_bins(const CumulativeHistogram& histogram, std::size_t entry) {
  std::size_t last = entry, next = entry + 1;
  while (last > 0 && histogram.is_empty(last)) --last;
  while (next < histogram.size && histogram.is_empty(next)) ++next;
  return {histogram.bins[last], next < histogram.size ? histogram.bins[next] : missing_bin};
}

struct RandomThreshold {
  std::size_t entry;
  double value;
};

RandomThreshold sample_threshold(const CumulativeHistogram& histogram, const BinnedColumn& column,
                                 RandomThresholdMode mode, Random random) {
  if (mode == RandomThresholdMode::by_rank) return {random.uniform_int(histogram.size - 1), 0};
  const std::span bins(histogram.bins, histogram.size - 1);
  const auto get_value = [&](Bin bin) { return column.values[bin]; };
  const double value =
      std::lerp(get_value(bins.front()), get_value(histogram.bins[bins.size()]), random.uniform());
  return {static_cast<std::size_t>(std::ranges::upper_bound(bins, value, {}, get_value) -
                                   bins.begin() - 1),
          value};
}

}  // namespace

double evaluate_numeric_splits(const CumulativeHistogram& histogram, FeatureIndex feature,
                               const BinnedColumn& column, const TreeParams& params,
                               const SplitEvaluator& evaluator, Random random, Split& best) {
  const RandomThreshold random_threshold =
      params.random_threshold == RandomThresholdMode::none
          ? RandomThreshold{}
          : sample_threshold(histogram, column, params.random_threshold,
                             random.derive_stream(feature));
  const bool has_missing = histogram.has_missing();
  std::optional<RowCountEstimator> estimator;
  std::optional<SplitEvaluator> unconstrained_evaluator;
  if (params.limits.estimate_row_counts) {
    estimator.emplace(histogram, evaluator.quantizer, params.limits.min_rows_per_leaf);
    unconstrained_evaluator.emplace(evaluator).min_rows = 1;
  }
  const auto evaluate_direction = [&](std::size_t first, bool prefer_last, bool node_has_missing,
                                      bool default_left) {
    EntryRange entries{first, histogram.size, prefer_last};
    if (estimator)
      entries = estimator->restrict_to_min_rows(entries, node_has_missing && !default_left,
                                                column.bin_edges[1] < 0);
    if (params.random_threshold != RandomThresholdMode::none)
      entries = {std::max(entries.first, random_threshold.entry), random_threshold.entry + 1};
    entries.best_score = best.score;
    const ScoredEntry entry = find_best_threshold(histogram, entries, has_missing && !default_left,
                                                  estimator ? *unconstrained_evaluator : evaluator);
    if (entry.score <= best.score) return entry.score;
    const auto [last_left, first_right] = find_adjacent_bins(histogram, entry.index);
    best = {.score = entry.score,
            .feature = feature,
            .last_left = last_left,
            .first_right = first_right,
            .random_threshold = random_threshold.value,
            .node_has_missing = node_has_missing,
            .default_left = default_left};
    return entry.score;
  };
  // Estimated row counts depend on which child is counted, so both directions are evaluated even in
  // a node without missing values.
  if (!has_missing && (!estimator || !column.has_missing)) {
    return evaluate_direction(0, params.ties.threshold_rule == ThresholdTieRule::highest, false,
                              false);
  }
  double score = -1;
  for (const bool default_left :
       {params.ties.prefer_missing_left, !params.ties.prefer_missing_left}) {
    // Missing values can be alone in the left child only if there is a bin below the node's values.
    const bool skip_missing_entry = has_missing && (!default_left || histogram.bins[1] <= 1);
    score = std::max(
        score, evaluate_direction(skip_missing_entry ? 1 : 0, default_left, true, default_left));
  }
  return score;
}

Threshold compute_threshold(const Split& split, const BinnedColumn& column,
                            const TreeParams& params) {
  if (params.random_threshold == RandomThresholdMode::by_value)
    return {split.last_left, widen_float_threshold(split.random_threshold)};
  if (params.random_threshold == RandomThresholdMode::by_rank && split.first_right != missing_bin &&
      split.last_left != missing_bin) {
    const Bin middle = std::midpoint(split.last_left, split.first_right - 1);
    return {middle, column.bin_edges[middle]};
  }
  const ThresholdTieRule rule_with_missing =
      split.default_left ? ThresholdTieRule::highest : ThresholdTieRule::lowest;
  const ThresholdTieRule tie_rule =
      split.node_has_missing ? rule_with_missing : params.ties.threshold_rule;
  if (tie_rule == ThresholdTieRule::midpoint) {
    const double middle = (column.values[split.last_left] + column.values[split.first_right]) / 2;
    return {split.last_left, widen_float_threshold(middle)};
  }
  const Bin split_bin =
      tie_rule == ThresholdTieRule::lowest ? split.last_left : split.first_right - 1;
  return {split_bin, column.bin_edges[split_bin]};
}

bool choose_default_left(const Split& split, const BinnedColumn& column, const TreeParams& params,
                         double threshold, bool left_is_larger) {
  if (split.node_has_missing) return split.default_left;
  const MissingDirection numeric_direction = column.has_missing
                                                 ? params.unseen_missing.absent_from_node
                                                 : params.unseen_missing.absent_from_column;
  switch (column.is_category ? params.categorical.unseen_missing : numeric_direction) {
    case MissingDirection::left:
      return true;
    case MissingDirection::right:
      return false;
    case MissingDirection::larger_child:
      return left_is_larger;
    case MissingDirection::as_zero:
      return 0 <= threshold;
    case MissingDirection::as_mean:
      return column.mean <= threshold;
  }
  return false;
}

}  // namespace thalweg::ml
