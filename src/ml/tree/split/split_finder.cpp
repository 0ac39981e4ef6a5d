#include "ml/tree/split/split_finder.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {

namespace {

// No feature can score higher than the rows sorted by gradient / hessian. Most nodes of a deep tree
// have so few rows that one of the first features reaches this bound, and the rest are skipped.
// Returns infinity if the bound is not computed.
double compute_score_upper_bound(std::span<const RowIndex> rows, const Gradients& gradients,
                                 const SplitEvaluator& evaluator) {
  constexpr std::size_t max_row_count = 6;
  if (rows.size() > max_row_count || gradients.output_count() > 1) return HUGE_VAL;
  thread_local HistogramBuffer thread_buffer;
  HistogramBuffer& buffer = thread_buffer;
  buffer.reserve(rows.size(), 1);
  const std::span pairs(buffer.prefix_sums(), rows.size());
  std::ranges::transform(rows, pairs.begin(),
                         [&](RowIndex row) { return gradients.get_output()[row]; });
  std::ranges::sort(pairs, {}, [](GradientPair row) { return row.gradient / row.hessian; });
  std::partial_sum(pairs.begin(), pairs.end(), pairs.begin());
  return find_best_threshold(buffer.make_view(rows.size()), {0, rows.size()}, false,
                             {evaluator.quantizer, evaluator.penalty})
      .score;
}

}  // namespace

Split SplitFinder::find_best_split(NodeRowRange range, ColumnSampler::NodeFeatures candidates,
                                   std::span<std::uint8_t> is_feature_pruned) const {
  std::atomic<bool> has_nonconstant_feature = false;
  const auto evaluate_feature = [&](FeatureIndex feature, Split& best) {
    thread_local HistogramBuffer thread_buffer;
    HistogramBuffer& buffer = thread_buffer;
    if (!is_feature_pruned.empty() && is_feature_pruned[feature] != 0) return;
    const BinnedColumn& column = *features.columns[feature];
    CumulativeHistogram histogram = partitioner.get_histogram(range, feature, buffer);
    if (column.is_category || params.random_threshold != RandomThresholdMode::none ||
        !candidates.fallback.empty())
      histogram = buffer.remove_empty_entries(histogram);
    double score = -1;
    if (histogram.size > 1) {
      if (!has_nonconstant_feature.load(std::memory_order_relaxed))
        has_nonconstant_feature.store(true, std::memory_order_relaxed);
      score = column.is_category ? evaluate_categorical_splits(histogram, feature, column,
                                                               params.categorical, evaluator, best)
                                 : evaluate_numeric_splits(histogram, feature, column, params,
                                                           evaluator, random, best);
    }
    if (!is_feature_pruned.empty()) is_feature_pruned[feature] = score <= evaluator.min_score;
  };

  const std::span<const FeatureIndex> sampled = candidates.sampled;
  Split best;
  if (should_parallelize(sampled.size() * partitioner.estimate_histogram_cost(range))) {
    // Each task takes a chunk of features, since the search is faster once it has a best score.
    std::vector<Split> best_by_chunk(std::min(sampled.size(), 2 * get_max_thread_count()));
    for_each_chunk(sampled.size(), best_by_chunk.size(),
                   [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                     Split chunk_best;
                     for (std::size_t i = begin; i < end; ++i)
                       evaluate_feature(sampled[i], chunk_best);
                     best_by_chunk[chunk] = std::move(chunk_best);
                   });
    best = *std::ranges::max_element(best_by_chunk, {}, &Split::score);
  } else {
    const double upper_bound = is_feature_pruned.empty()
                                   ? compute_score_upper_bound(partitioner.get_rows(range),
                                                               partitioner.gradients(), evaluator)
                                   : HUGE_VAL;
    for (std::size_t i = 0; i < sampled.size() && best.score < upper_bound; ++i)
      evaluate_feature(sampled[i], best);
  }
  for (std::size_t i = 0; i < candidates.fallback.size() && !has_nonconstant_feature; ++i)
    evaluate_feature(candidates.fallback[i], best);
  return best;
}

}  // namespace thalweg::ml
