// Categorical splits. Candidate sets are written as entries of a `CumulativeHistogram`, so that
// `find_best_threshold` scores them.
#include <algorithm>
#include <ranges>

#include "ml/tree/split/split.hpp"

namespace thalweg::ml {
namespace {

// The range of sorted categories that goes left.
struct CategoryRange {
  std::size_t begin, end;
};

GradientPair get_entry_sums(const CumulativeHistogram& histogram, std::size_t entry,
                            std::size_t output = 0) {
  const GradientPair* prefix_sums = histogram.prefix_sums(output);
  return entry == 0 ? prefix_sums[0] : prefix_sums[entry] - prefix_sums[entry - 1];
}

// Returns the histogram entries that may go left, sorted by gradient ratio unless `is_one_vs_rest`.
std::vector<std::size_t> order_categories(const CumulativeHistogram& histogram,
                                          const CategoricalSplitParams& params,
                                          const GradientQuantizer& quantizer, bool is_one_vs_rest) {
  std::vector<std::size_t> order;
  order.reserve(histogram.size);
  std::vector<double> keys(histogram.size);
  for (std::size_t entry = 0; entry < histogram.size; ++entry) {
    const GradientPair sums = get_entry_sums(histogram, entry);
    if (histogram.bins[entry] == missing_bin && !params.missing_is_category) continue;
    if (is_one_vs_rest || quantizer.decode_row_count(sums) >= params.min_rows)
      order.push_back(entry);
    keys[entry] = sums.gradient / (quantizer.decode_hessian(sums) + params.smoothing);
  }
  if (!is_one_vs_rest)
    std::ranges::sort(order, {}, [&](std::size_t entry) { return std::pair(keys[entry], entry); });
  return order;
}

std::vector<CategoryRange> list_prefixes_and_suffixes(const CumulativeHistogram& histogram,
                                                      std::span<const std::size_t> order,
                                                      const CategoricalSplitParams& params,
                                                      const SplitEvaluator& evaluator) {
  const std::size_t count = order.size();
  const std::size_t max_length = std::min<std::size_t>(params.max_set_size, (count + 1) / 2);
  const double node_row_count = evaluator.quantizer.decode_row_count(histogram.get_total());
  std::vector<CategoryRange> ranges;
  ranges.reserve(2 * max_length);
  for (const bool is_prefix : {true, false}) {
    double row_count = 0, previous_row_count = 0;
    for (std::size_t length = 1;
         length + (is_prefix ? 0 : params.suffix_length_reduction) <= max_length; ++length) {
      row_count += evaluator.quantizer.decode_row_count(
          get_entry_sums(histogram, order[is_prefix ? length - 1 : count - length]));
      const double min_group_size =
          std::min(row_count - previous_row_count, node_row_count - row_count);
      if (row_count < evaluator.min_rows || min_group_size < params.min_rows_per_group) continue;
      ranges.push_back(is_prefix ? CategoryRange{0, length} : CategoryRange{count - length, count});
      previous_row_count = row_count;
    }
  }
  return ranges;
}

// Returns whether a zero gradient sorts into `range`. At a boundary, it joins the preceding
// categories.
bool contains_zero_gradient(const CumulativeHistogram& histogram,
                            std::span<const std::size_t> order, CategoryRange range) {
  if (range.begin > 0) return get_entry_sums(histogram, order[range.begin]).gradient < 0;
  return range.end == order.size() || get_entry_sums(histogram, order[range.end]).gradient >= 0;
}

CumulativeHistogram make_candidate_histogram(const CumulativeHistogram& node_histogram,
                                             std::span<const std::size_t> order,
                                             std::span<const CategoryRange> ranges,
                                             HistogramBuffer& candidates) {
  candidates.reserve(ranges.size() + 1, node_histogram.output_count);

  std::vector<GradientPair> prefix_sums(order.size() + 1);
  for (std::size_t output = 0; output < node_histogram.output_count; ++output) {
    for (std::size_t i = 0; i < order.size(); ++i)
      prefix_sums[i + 1] = prefix_sums[i] + get_entry_sums(node_histogram, order[i], output);
    GradientPair* left = candidates.prefix_sums(output);
    for (const CategoryRange range : ranges)
      *left++ = prefix_sums[range.end] - prefix_sums[range.begin];
    *left = node_histogram.get_total(output);
  }
  return candidates.make_view(ranges.size() + 1);
}

}  // namespace

CategorySet bins_to_categories(std::span<const Bin> bins) {
  CategorySet categories;
  for (const Bin bin : bins) {
    if (bin != missing_bin) categories.push_back(bin - 1);
  }
  return categories;
}

double evaluate_categorical_splits(const CumulativeHistogram& histogram, FeatureIndex feature,
                                   const BinnedColumn& column, const CategoricalSplitParams& params,
                                   SplitEvaluator evaluator, Split& best) {
  const bool is_one_vs_rest =
      static_cast<int>(column.bin_count()) - 1 <= params.max_one_vs_rest_categories;
  const std::vector<std::size_t> order =
      order_categories(histogram, params, evaluator.quantizer, is_one_vs_rest);
  std::vector<CategoryRange> ranges;
  if (is_one_vs_rest) {
    for (std::size_t i = 0; i < order.size(); ++i) ranges.push_back({i, i + 1});
  } else {
    ranges = list_prefixes_and_suffixes(histogram, order, params, evaluator);
    evaluator.penalty.l2 += params.extra_l2;
  }
  thread_local HistogramBuffer buffer;
  const ScoredEntry entry =
      find_best_threshold(make_candidate_histogram(histogram, order, ranges, buffer),
                          {0, ranges.size()}, false, evaluator);
  if (entry.score <= best.score) return entry.score;

  best = {.score = entry.score,
          .feature = feature,
          .node_has_missing = histogram.bins[0] == missing_bin,
          .is_many_vs_many = !is_one_vs_rest};
  for (std::size_t i = ranges[entry.index].begin; i < ranges[entry.index].end; ++i) {
    best.category_bins.push_back(histogram.bins[order[i]]);
    if (best.category_bins.back() == missing_bin) best.default_left = true;
  }
  if (!is_one_vs_rest && params.absent_has_zero_gradient &&
      contains_zero_gradient(histogram, order, ranges[entry.index])) {
    std::ranges::set_difference(std::views::iota(Bin{1}, column.bin_count()),
                                std::span(histogram.bins, histogram.size),
                                std::back_inserter(best.category_bins));
  }
  return entry.score;
}

}  // namespace thalweg::ml
