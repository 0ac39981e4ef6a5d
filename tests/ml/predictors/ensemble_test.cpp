#include "ml/predictors/ensemble.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "ml/tree/binning/rank_finder.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t test_feature_count = 3;

// Samples from few unique values, so that values often equal thresholds.
double sample_edge_case_value(Random& random, std::size_t unique_count) {
  constexpr std::array special_values{0.0, -0.0, HUGE_VAL, -HUGE_VAL, 1e300, -5e-324};
  if (random.uniform_int(10) == 0) return special_values[random.uniform_int(special_values.size())];
  return static_cast<double>(random.uniform_int(unique_count)) / 4 - 3;
}

struct RandomForestSpec {
  std::size_t tree_count, max_splits, output_count, unique_count;
  bool is_oblivious, has_categories;
};

Tree make_random_tree(const RandomForestSpec& spec, Random& random) {
  Tree tree{.nodes = std::vector<Node>(1), .output_count = spec.output_count};
  std::vector<std::pair<std::uint32_t, std::size_t>> leaves{{0, 0}};  // Node index and depth.
  const Random level_random(random.next());
  for (std::size_t split = random.uniform_int(spec.max_splits + 1); split > 0; --split) {
    std::swap(leaves[random.uniform_int(leaves.size())], leaves.back());
    const auto [node, depth] = leaves.back();
    Random split_random =
        spec.is_oblivious ? level_random.derive_stream(depth) : Random(random.next());
    tree.nodes[node] = {
        .threshold = sample_edge_case_value(split_random, spec.unique_count),
        .feature = static_cast<std::uint32_t>(split_random.uniform_int(test_feature_count)),
        .default_left = split_random.uniform_int(2) == 0};
    if (spec.has_categories && split_random.uniform_int(3) == 0)
      tree.set_left_categories(node, {0, 2, 3});
    const std::uint32_t left = tree.add_children(node);
    leaves.back() = {left, depth + 1};
    leaves.emplace_back(left + 1, depth + 1);
  }
  while (tree.values.size() < tree.nodes.size() * tree.output_count)
    tree.values.push_back(random.normal());
  return tree;
}

std::size_t find_reference_leaf(const Tree& tree, const Matrix& rows, std::size_t row) {
  std::size_t node_index = 0;
  while (!tree.nodes[node_index].is_leaf()) {
    const Node& node = tree.nodes[node_index];
    const double x = rows.columns[node.feature][row];
    const bool goes_left =
        node.category_set == 0 ? x <= node.threshold : x == 0 || x == 2 || x == 3;
    node_index += node.left_offset + ((std::isnan(x) ? node.default_left : goes_left) ? 0 : 1);
  }
  return node_index;
}

std::vector<std::vector<double>> make_random_columns(std::size_t unique_count, Random& random) {
  const auto rows = make_indices(*rc::gen::element(0, 1, 9, 37, 100, 700));
  return map_to_vector(make_indices(test_feature_count), [&](int) {
    return map_to_vector(rows, [&](int) {
      return random.uniform_int(8) == 0 ? std::nan("")
                                        : sample_edge_case_value(random, unique_count);
    });
  });
}

RC_GTEST_PROP(Ensemble, MatchesReferenceTraversalForAnyRowCount, (std::uint64_t seed)) {
  Random random(seed);
  const RandomForestSpec spec{
      *rc::gen::inRange(1U, 19U),    *rc::gen::element(0U, 6U, 40U, 255U, 390U),
      *rc::gen::element(1U, 1U, 3U), *rc::gen::element(30U, 3000U),
      random.uniform_int(3) == 0,    random.uniform_int(5) == 0};
  const TreeGroup group{std::vector(spec.output_count, 0.25),
                        map_to_vector(make_indices(spec.tree_count),
                                      [&](int) { return make_random_tree(spec, random); })};
  const auto columns = make_random_columns(spec.unique_count, random);
  const Matrix rows = Matrix::from_columns(columns);
  std::vector expected(rows.row_count * spec.output_count, 0.25);
  for (const Tree& tree : group.trees) {
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i] +=
          tree.value(find_reference_leaf(tree, rows, i / tree.output_count), i % tree.output_count);
  }
  const std::size_t class_count = spec.output_count > 1 ? spec.output_count : 0;
  RC_ASSERT(Ensemble::from_group(Ensemble::Aggregation::sum, class_count, group).predict(rows) ==
            expected);
}

RC_GTEST_PROP(Ensemble, PredictsWeightedMedianOfTrees, (std::uint64_t seed)) {
  Random random(seed);
  const RandomForestSpec spec{*rc::gen::inRange(1U, 12U), 5, 1, 30};
  Ensemble ensemble =
      Ensemble::from_group(Ensemble::Aggregation::weighted_median, 0,
                           {{0.0}, map_to_vector(make_indices(spec.tree_count), [&](int) {
                              return make_random_tree(spec, random);
                            })});
  ensemble.tree_weights = map_to_vector(make_indices(spec.tree_count), [&](int) {
    return 1 + static_cast<int>(random.uniform_int(4));
  });
  const auto columns = make_random_columns(spec.unique_count, random);
  const Matrix rows = Matrix::from_columns(columns);
  const std::vector<double> medians = ensemble.predict(rows);
  for (std::size_t row = 0; row < rows.row_count; ++row) {
    std::vector<double> repeated_values;
    for (std::size_t i = 0; i < spec.tree_count; ++i) {
      const Tree& tree = ensemble.groups[0].trees[i];
      repeated_values.insert(repeated_values.end(), ensemble.tree_weights[i],
                             tree.value(find_reference_leaf(tree, rows, row)));
    }
    std::ranges::sort(repeated_values);
    RC_ASSERT(medians[row] == repeated_values[(repeated_values.size() - 1) / 2]);
  }
}

RC_GTEST_PROP(RankFinder, CountsBoundariesBelowValue, (std::uint64_t seed)) {
  Random random(seed);
  const auto sample_values = [&] {
    return map_to_vector(make_indices(random.uniform_int(40)),
                         [&](int) { return sample_edge_case_value(random, 30); });
  };
  std::vector<double> boundaries = sample_values();
  std::ranges::sort(boundaries);
  const std::vector<double> values = sample_values();
  RankFinder(boundaries).find_ranks(values, [&](std::size_t i, std::ptrdiff_t rank) {
    RC_ASSERT(rank == std::ranges::count_if(boundaries, [&](double x) { return x < values[i]; }));
  });
}

}  // namespace
}  // namespace thalweg::ml
