#include "ml/tree/tree.hpp"

#include <algorithm>
#include <array>

#include <utility>

#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t interleaved_row_count = 10;

std::uint32_t is_past_threshold(const Node& node, double x) {
  return static_cast<std::uint32_t>(x > node.threshold) |
         (static_cast<std::uint32_t>(std::isnan(x)) & (node.default_left ^ 1U));
}

// Returns the leaf that row `get_row(i)` reaches in tree `get_tree(i)`, for each i. The traversals
// are interleaved and branchless, to hide load latency.
template <bool has_categories, std::size_t... i>
std::array<std::uint32_t, sizeof...(i)> traverse_interleaved(auto get_tree, auto get_row,
                                                             const Matrix& features,
                                                             std::index_sequence<i...>) {
  const double* const* columns = features.columns.data();
  const auto get_child = [&](const Node* node, std::size_t lane) {
    const double x = columns[node->feature][get_row(lane)];
    return node + (node->left_offset + (has_categories ? !get_tree(lane).goes_left(*node, x)
                                                       : is_past_threshold(*node, x)));
  };
  std::array<const Node*, sizeof...(i)> current_nodes{get_tree(i).nodes.data()...};
  while ((current_nodes[i]->left_offset | ...) != 0)
    ((current_nodes[i] = get_child(current_nodes[i], i)), ...);
  return {static_cast<std::uint32_t>(current_nodes[i] - get_tree(i).nodes.data())...};
}

template <std::size_t count>
auto traverse_interleaved(auto get_tree, auto get_row, const Matrix& features,
                          bool has_categories) {
  constexpr auto lanes = std::make_index_sequence<count>();
  return has_categories ? traverse_interleaved<true>(get_tree, get_row, features, lanes)
                        : traverse_interleaved<false>(get_tree, get_row, features, lanes);
}

}  // namespace

std::size_t Tree::compute_depth() const {
  std::vector<std::uint32_t> heights(nodes.size());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const std::size_t left = i + nodes[i].left_offset;
    if (left != i) heights[i] = 1 + std::max(heights[left], heights[left + 1]);
  }
  return heights[0];
}

bool Tree::goes_left(const Node& node, double x) const {
  if (node.category_set == 0) return is_past_threshold(node, x) == 0;
  if (std::isnan(x)) return node.default_left;
  // The binary search is branchless, since categories are unpredictable.
  const CategorySet& set = category_sets[node.category_set - 1];
  std::size_t index = 0;
  for (std::size_t count = set.size(); count > 1; count -= count / 2)
    index += set[index + count / 2] <= x ? count / 2 : 0;
  return !set.empty() && set[index] == x;
}

std::uint32_t Tree::add_children(std::uint32_t parent) {
  const auto left = static_cast<std::uint32_t>(nodes.size());
  nodes[parent].left_offset = left - parent;
  nodes.emplace_back();
  nodes.emplace_back();
  return left;
}

void Tree::set_left_categories(std::uint32_t node, CategorySet categories) {
  std::ranges::sort(categories);
  category_sets.push_back(std::move(categories));
  nodes[node].category_set = category_sets.size();
}

Tree Tree::condition_on(std::uint32_t feature, double value) const {
  Tree conditioned{
      .nodes = std::vector<Node>(1), .category_sets = category_sets, .output_count = output_count};
  std::vector<std::uint32_t> source_indices{0};
  for (std::uint32_t node = 0; node < source_indices.size(); ++node) {
    std::uint32_t index = source_indices[node];
    while (!nodes[index].is_leaf() && nodes[index].feature == feature)
      index += nodes[index].left_offset + !goes_left(nodes[index], value);
    conditioned.nodes[node] = nodes[index];
    conditioned.values.insert(conditioned.values.end(), values.begin() + index * output_count,
                              values.begin() + (index + 1) * output_count);
    if (nodes[index].is_leaf()) continue;
    conditioned.add_children(node);
    source_indices.insert(source_indices.end(),
                          {index + nodes[index].left_offset, index + nodes[index].left_offset + 1});
  }
  return conditioned;
}

void Tree::scale_leaves(double factor) {
  for (double& leaf_value : values) leaf_value *= factor;
}

void Tree::add_leaf_values(std::span<double> totals, std::span<const std::uint32_t> leaf_indices,
                           std::size_t stride) const {
  for (std::size_t output = 0; output < output_count; ++output) {
    for_each_row_parallel(leaf_indices.size(), [=, output_values = &values[output],
                                                width = output_count](std::size_t row) {
      totals[row * stride + output] += output_values[leaf_indices[row] * width];
    });
  }
}

void Tree::find_leaves(const Matrix& features, std::span<const RowIndex> rows,
                       std::uint32_t* leaves) const {
  for (std::size_t first = 0; first < rows.size(); first += interleaved_row_count) {
    const std::size_t count = std::min(interleaved_row_count, rows.size() - first);
    std::array<RowIndex, interleaved_row_count> batch_rows;
    for (std::size_t i = 0; i < interleaved_row_count; ++i)
      batch_rows[i] = rows[first + std::min(i, count - 1)];
    const auto batch_leaves = traverse_interleaved<interleaved_row_count>(
        [this](std::size_t) -> const Tree& { return *this; },
        [&](std::size_t i) { return batch_rows[i]; }, features, !category_sets.empty());
    for (std::size_t i = 0; i < interleaved_row_count; ++i)
      leaves[first + std::min(i, count - 1)] = batch_leaves[i];
  }
}

std::array<std::uint32_t, Tree::interleave_count> find_leaves(std::span<const Tree> trees,
                                                              const Matrix& features,
                                                              RowIndex row) {
  return traverse_interleaved<Tree::interleave_count>(
      [=](std::size_t i) -> const Tree& { return trees[std::min(i, trees.size() - 1)]; },
      [=](std::size_t) { return row; }, features,
      std::ranges::any_of(trees, [](const Tree& tree) { return !tree.category_sets.empty(); }));
}

}  // namespace thalweg::ml
