#include "ml/tree/predict/compact_tree_evaluator.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ml/tree/binning/rank_finder.hpp"

namespace thalweg::ml {
namespace {

constexpr std::uint64_t max_sort_key = ~std::uint64_t{0};
constexpr std::uint32_t no_key_offset = ~std::uint32_t{0};

}  // namespace

std::optional<CompactTreeEvaluator> CompactTreeEvaluator::try_create(std::span<const Tree> trees) {
  if (!std::ranges::all_of(trees, [](const Tree& tree) { return tree.category_sets.empty(); }))
    return {};
  CompactTreeEvaluator evaluator;
  std::vector<std::uint32_t> key_offsets;
  const auto get_key_offset = [&](const Node& node) {
    const std::size_t column_key = 2 * node.feature + node.default_left;
    if (key_offsets.size() <= column_key) key_offsets.resize(column_key + 1, no_key_offset);
    if (key_offsets[column_key] == no_key_offset) {
      key_offsets[column_key] = evaluator.columns_.size() * tile_rows;
      evaluator.columns_.push_back({node.feature, node.default_left});
    }
    return key_offsets[column_key];
  };
  for (const Tree& tree : trees) {
    std::vector<Split>& splits = evaluator.trees_.emplace_back(tree.nodes.size());
    for (std::uint32_t i = 0; i < splits.size(); ++i) {
      const Node& node = tree.nodes[i];
      splits[i] = {node.is_leaf() ? max_sort_key : to_sort_key(node.threshold),
                   get_key_offset(node), i + node.left_offset};
    }
  }
  return evaluator;
}

std::vector<std::uint64_t> CompactTreeEvaluator::make_tiles(const Matrix& features,
                                                            std::size_t begin,
                                                            std::size_t end) const {
  std::vector<std::uint64_t> keys((end - begin + tile_rows) * keys_per_row());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const double* values = features.columns[columns_[i].feature] + begin;
    const std::uint64_t missing_key = columns_[i].default_left ? 0 : max_sort_key;
    for (std::size_t row = 0; row < end - begin; ++row) {
      keys[(row / tile_rows * keys_per_row() + i) * tile_rows + row % tile_rows] =
          std::isnan(values[row]) ? missing_key : to_sort_key(values[row]);
    }
  }
  return keys;
}

void CompactTreeEvaluator::find_leaves(std::size_t tree, const std::uint64_t* tiles,
                                       std::size_t row_count, std::uint32_t* leaves) const {
  const Split* splits = trees_[tree].data();
  for (std::size_t first = 0; first < row_count; first += tile_rows) {
    const std::uint64_t* tile = tiles + first * keys_per_row();
    prefetch(std::as_bytes(std::span(tile, tile_rows * keys_per_row())));
    std::array<std::uint32_t, tile_rows> node_indices{};
    // Node indices increase until they reach leaves, so an unchanged sum ends the loop.
    for (std::size_t index_sum = 0, previous_sum = 1; index_sum != previous_sum;) {
      previous_sum = std::exchange(index_sum, 0);

#pragma GCC unroll 8
      for (std::size_t i = 0; i < tile_rows; ++i) {
        const Split& split = splits[node_indices[i]];
        node_indices[i] = split.left + (split.threshold < tile[std::size_t{split.key_offset} + i]);
      }
      for (const std::uint32_t node : node_indices) index_sum += node;
    }

    for (std::size_t i = 0; i < tile_rows; ++i) leaves[first + i] = node_indices[i];
  }
}

}  // namespace thalweg::ml
