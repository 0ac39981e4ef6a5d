#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/tree/grow/nodewise_grower.hpp"
#include "ml/tree/grow/oblivious_grower.hpp"
#include "support/dataset.hpp"

namespace thalweg::ml {
namespace {

using Layout = BinnedFeatures::Layout;

// Returns random gradients and hessians, with a random row sample.
Gradients make_random_gradients(std::size_t row_count, std::size_t output_count,
                                std::uint64_t seed) {
  Random random(seed);
  Gradients gradients(row_count, output_count);
  for (RowIndex row = 0; row < row_count; ++row) {
    for (std::size_t output = 0; output < output_count; ++output)
      gradients.get_output(output)[row] = {random.normal(), 0.1 + random.uniform()};
    if (row == 0 || random.uniform() < 0.8) gradients.sampled_rows.push_back(row);
  }
  return gradients;
}

// Returns the split's score by its definition, summed over outputs; -1 if a child has fewer than
// `min_rows_per_leaf` rows.
double compute_reference_score(const Gradients& gradients, const TreeParams& params,
                               auto goes_left) {
  const int left_count = std::ranges::count_if(gradients.sampled_rows, goes_left);
  if (std::min<int>(left_count, gradients.sampled_rows.size() - left_count) <
      params.limits.min_rows_per_leaf)
    return -1;
  double score = 0;
  for (std::size_t output = 0; output < gradients.output_count(); ++output) {
    std::array<GradientPair, 2> sides;
    for (const RowIndex row : gradients.sampled_rows)
      sides[goes_left(row)] += gradients.get_output(output)[row];
    for (const GradientPair side : sides) {
      score += std::pow(std::max(std::abs(side.gradient) - params.penalty.l1, 0.0), 2) /
               (side.hessian + params.penalty.l2);
    }
  }
  return score;
}

RC_GTEST_PROP(TreeGrowth, StumpMatchesBruteForceBestSplit, (std::uint64_t seed)) {
  TestDataset data = make_edge_case_dataset(*rc::gen::inRange(30, 80), 3, seed);
  data.category_counts.clear();
  const TreeParams params{
      .binning = {BinningParams::Rule::percentiles},
      .limits = {.max_depth = 1, .min_rows_per_leaf = *rc::gen::inRange(1, 6), .min_gain = -1e9},
      .penalty = {.l1 = *rc::gen::element(0.0, 0.5), .l2 = *rc::gen::element(0.0, 2.0)}};
  const Gradients original_gradients =
      make_random_gradients(data.y.size(), *rc::gen::inRange(1, 4), seed);
  double best = -1;
  for (const std::vector<double>& x : data.x) {
    for (const double threshold : x) {
      for (const bool default_left : {false, true}) {
        best =
            std::max(best, compute_reference_score(original_gradients, params, [&](RowIndex row) {
                       return std::isnan(x[row]) ? default_left : x[row] <= threshold;
                     }));
      }
    }
  }
  const TrainingColumns columns(data);
  const BinnedFeatures features(columns.features, params.binning, params.limits);
  Gradients gradients = original_gradients;
  Random random(0);
  const Tree tree = NodewiseGrower(features, params).grow(gradients, random);
  const Node& root = tree.nodes[0];
  const double actual_score = compute_reference_score(
      original_gradients, params,
      [&](RowIndex row) { return tree.goes_left(root, data.x[root.feature][row]); });
  RC_ASSERT(std::abs(actual_score - best) < 1e-8);
}

RC_GTEST_PROP(TreeGrowth, LayoutsGiveSameTreeAndLeafIndices, (std::uint64_t seed)) {
  const TestDataset data =
      make_edge_case_dataset(*rc::gen::inRange(2, 300), *rc::gen::inRange(1, 11), seed);
  const TreeParams params{
      .binning = {*rc::gen::element(BinningParams::Rule::exact, BinningParams::Rule::greedy_counts,
                                    BinningParams::Rule::ranks),
                  40},
      .growth = *rc::gen::element(GrowthPolicy::depth_first, GrowthPolicy::breadth_first,
                                  GrowthPolicy::best_first),
      .limits = {.max_leaves = *rc::gen::inRange(2, 60),
                 .min_rows_per_leaf = *rc::gen::inRange(1, 5)},
      .ties = {*rc::gen::element(ThresholdTieRule::lowest, ThresholdTieRule::highest),
               *rc::gen::arbitrary<bool>()},
      .sampling = {.per_tree = 0.9, .per_level = 0.9, .per_node = 0.9}};
  const std::size_t output_count = *rc::gen::inRange(1, 3);
  const TrainingColumns columns(data);
  std::vector<Tree> trees;
  for (const Layout layout : {Layout::sorted_rows, Layout::histograms}) {
    const BinnedFeatures features(columns.features, params.binning, params.limits, layout);
    Gradients gradients = make_random_gradients(data.y.size(), output_count, seed);
    NodewiseGrower grower(features, params);
    Random random(seed);
    trees.push_back(grower.grow(gradients, random));
    // This rule bins missing values as the mean.
    if (params.binning.rule == BinningParams::Rule::exact) continue;
    std::vector<std::uint32_t> leaves(data.y.size());
    trees.back().find_leaves(data.matrix(), make_indices(leaves.size()), leaves.data());
    RC_ASSERT(std::ranges::equal(leaves, grower.compute_leaf_indices()));
  }
  RC_ASSERT(trees[0] == trees[1]);
}

// Uses enough rows for several blocks and threads, and 16-bit bin indices.
TEST(TreeGrowth, LargeTreeIsIndependentOfLayoutAndThreadCount) {
  const TestDataset data = make_edge_case_dataset(20'000, 35, 1);
  const TreeParams params{.binning = {BinningParams::Rule::percentiles, 300},
                          .growth = GrowthPolicy::best_first,
                          .limits = {.max_leaves = 9}};
  const TrainingColumns columns(data);
  std::vector<Tree> trees;
  for (const Layout layout : {Layout::sorted_rows, Layout::histograms}) {
    const BinnedFeatures features(columns.features, params.binning, params.limits, layout);
    for (const int thread_count : {1, 4}) {
      Gradients gradients = make_random_gradients(data.y.size(), 1, 1);
      NodewiseGrower grower(features, params);
      Random random(0);
      run_with_thread_limit(thread_count, [&] { trees.push_back(grower.grow(gradients, random)); });
      std::vector<std::uint32_t> leaves(data.y.size());
      trees.back().find_leaves(data.matrix(), make_indices(leaves.size()), leaves.data());
      EXPECT_TRUE(std::ranges::equal(leaves, grower.compute_leaf_indices()));
    }
  }
  EXPECT_THAT(trees, testing::Each(trees[0]));
}

double compute_cosine(const Gradients& gradients, auto get_leaf, double l2) {
  std::map<int, GradientPair> leaves;
  for (const RowIndex row : gradients.sampled_rows)
    leaves[get_leaf(row)] += gradients.get_output()[row];
  double numerator = 0, denominator = 0;
  for (const auto& [leaf, sums] : leaves) {
    const double step = sums.gradient / (sums.hessian + l2);
    numerator += step * sums.gradient;
    denominator += step * step * sums.hessian;
  }
  return numerator / std::sqrt(denominator);
}

RC_GTEST_PROP(TreeGrowth, EachObliviousLevelMaximizesCosineScore,
              (std::uint64_t seed, bool use_histograms)) {
  TestDataset data = make_edge_case_dataset(120, 3, seed);
  data.category_counts.clear();
  const TrainingColumns columns(data);
  const BinnedFeatures features(columns.features, {BinningParams::Rule::log_counts}, {},
                                use_histograms ? Layout::histograms : Layout::sorted_rows);
  const Gradients original_gradients = make_random_gradients(120, 1, seed);
  Gradients gradients = original_gradients;
  ObliviousGrower grower(features, {.depth = 3}, Random(0));
  grower.grow(gradients, 0);
  RC_PRE(grower.leaf_count() == 8U);
  const auto get_ancestor = [&](RowIndex row, int level) {
    return grower.leaf_indices()[row] % (1 << level);
  };
  for (int level = 0; level < 3; ++level) {
    const double actual_score = compute_cosine(
        original_gradients, [&](RowIndex row) { return get_ancestor(row, level + 1); }, 3);
    for (const std::vector<double>& x : data.x) {
      for (const double threshold : x) {
        if (std::ranges::none_of(x, [&](double value) { return value > threshold; })) continue;
        RC_ASSERT(
            compute_cosine(
                original_gradients,
                [&](RowIndex row) { return 2 * get_ancestor(row, level) + (x[row] > threshold); },
                3) < actual_score + 1e-8);
      }
    }
  }
}

RC_GTEST_PROP(Gradients, QuantizedSumIsOrderIndependentAndEncodesRowCount, (std::uint64_t seed)) {
  Gradients gradients = make_random_gradients(*rc::gen::inRange(1, 3000), 1, seed);
  const double scale = std::pow(10.0, *rc::gen::inRange(-20, 20));
  for (GradientPair& sums : gradients.get_output()) sums = sums * scale;
  gradients.quantize();
  std::vector<RowIndex> shuffled = gradients.sampled_rows;
  Random(seed).shuffle(shuffled);
  GradientPair ordered_sum, shuffled_sum;
  for (const RowIndex row : gradients.sampled_rows) ordered_sum += gradients.get_output()[row];
  for (const RowIndex row : shuffled) shuffled_sum += gradients.get_output()[row];
  RC_ASSERT(ordered_sum.gradient == shuffled_sum.gradient &&
            ordered_sum.hessian == shuffled_sum.hessian);
  RC_ASSERT(gradients.quantizer().decode_row_count(ordered_sum) ==
            static_cast<double>(shuffled.size()));
}

RC_GTEST_PROP(Binning, WidenedThresholdMatchesFloatComparison, (std::uint64_t seed)) {
  Random random(seed);
  const double bin_edge = random.normal() * std::exp(10 * random.normal());
  const double widened = widen_float_threshold(bin_edge);
  RC_ASSERT(static_cast<float>(widened) <= bin_edge);
  RC_ASSERT(static_cast<float>(std::nextafter(widened, HUGE_VAL)) > bin_edge);
}

}  // namespace
}  // namespace thalweg::ml
