#include "ml/tree/predict/simd_tree_evaluator.hpp"

#include <algorithm>
#include <limits>

#include "base/sequence.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t max_simd_depth = 8, max_slot_count = 1 << max_simd_depth;
constexpr int thresholds_per_rank_column = 255;

// Returns the split of each level, from the root. The result is empty if `tree` is not oblivious or
// is deeper than `max_simd_depth`.
std::vector<const Node*> find_oblivious_levels(const Tree& tree) {
  std::vector<const Node*> levels;
  const auto is_oblivious = [&](const auto& self, const Node& node, std::size_t depth) -> bool {
    if (node.is_leaf()) return true;
    if (depth == levels.size()) levels.push_back(&node);
    const Node &level = *levels[depth], *left = &node + node.left_offset;
    return depth < max_simd_depth && node.feature == level.feature &&
           node.threshold == level.threshold && node.default_left == level.default_left &&
           self(self, left[0], depth + 1) && self(self, left[1], depth + 1);
  };
  if (!is_oblivious(is_oblivious, tree.nodes[0], 0)) levels.clear();
  return levels;
}

}  // namespace

std::optional<SimdTreeEvaluator> SimdTreeEvaluator::try_create(std::span<const Tree> trees) {
  const auto is_small = [](const Tree& tree) {
    return tree.category_sets.empty() && tree.nodes.size() < 2 * max_slot_count;
  };
  if (!std::ranges::all_of(trees, is_small)) return {};
  const auto levels = map_to_vector(trees, find_oblivious_levels);
  std::vector<const Node*> splits;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    splits.append_range(levels[i]);
    if (!levels[i].empty()) continue;
    for (const Node& node : trees[i].nodes) {
      if (!node.is_leaf()) splits.push_back(&node);
    }
  }
  SimdTreeEvaluator evaluator;
  if (!evaluator.rank_thresholds(splits)) return {};
  for (std::size_t i = 0; i < trees.size(); ++i) {
    TreeLayout layout{evaluator.instructions_.size(), 0, evaluator.values_.size(),
                      !levels[i].empty()};
    layout.is_oblivious ? evaluator.add_levels(trees[i], levels[i])
                        : evaluator.add_splits(trees[i]);
    layout.instruction_count = evaluator.instructions_.size() - layout.first_instruction;
    evaluator.trees_.push_back(layout);
  }
  return evaluator;
}

// Builds each feature's rank finder. Returns false if a feature's ranks do not fit in 16 bits.
bool SimdTreeEvaluator::rank_thresholds(std::span<const Node* const> splits) {
  for (const Node* split : splits) {
    if (thresholds_.size() <= split->feature) thresholds_.resize(split->feature + 1);
    thresholds_[split->feature].push_back(split->threshold);
  }
  rank_columns_by_feature_.resize(thresholds_.size());
  for (std::vector<double>& thresholds : thresholds_) {
    std::ranges::sort(thresholds);
    thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());
    if (thresholds.size() > std::numeric_limits<std::int16_t>::max()) return false;
    finders_.emplace_back(thresholds);
  }
  return true;
}

SimdTreeEvaluator::SplitInstruction SimdTreeEvaluator::make_instruction(const Node& split,
                                                                        std::size_t source_slot,
                                                                        std::size_t slot_offset) {
  int rank = 0;
  finders_[split.feature].find_ranks(
      {&split.threshold, 1}, [&](std::size_t, int threshold_rank) { rank = threshold_rank; });
  const int local_rank = rank % thresholds_per_rank_column;
  const RankColumn rank_column{split.feature, static_cast<std::int16_t>(rank - local_rank),
                               split.default_left};
  std::vector<std::uint32_t>& column_indices = rank_columns_by_feature_[split.feature];
  auto column_index = std::ranges::find(column_indices, rank_column,
                                        [&](std::uint32_t i) { return rank_columns_[i]; });
  if (column_index == column_indices.end()) {
    column_index = column_indices.insert(column_index, rank_columns_.size());
    rank_columns_.push_back(rank_column);
  }
  return {*column_index, static_cast<std::int8_t>(local_rank - 128),
          static_cast<std::uint8_t>(source_slot), static_cast<std::uint8_t>(slot_offset)};
}

// Each child takes half of `slot_count`. A leaf repeats its values in all of its slots.
void SimdTreeEvaluator::append_slot_values(const Tree& tree, const Node& node,
                                           std::size_t slot_count) {
  if (!node.is_leaf()) {
    append_slot_values(tree, (&node)[node.left_offset], slot_count / 2);
    return append_slot_values(tree, (&node)[node.left_offset + 1], slot_count / 2);
  }
  const std::size_t leaf = &node - tree.nodes.data();
  for (std::size_t i = 0; i < slot_count; ++i) {
    for (std::size_t output = 0; output < tree.output_count; ++output)
      values_.push_back(tree.value(leaf, output));
  }
}

void SimdTreeEvaluator::add_levels(const Tree& tree, std::span<const Node* const> levels) {
  std::size_t slot_count = std::size_t{1} << levels.size();
  append_slot_values(tree, tree.nodes[0], slot_count);
  for (const Node* level : levels)
    instructions_.push_back(make_instruction(*level, 0, slot_count /= 2));
}

void SimdTreeEvaluator::add_splits(const Tree& tree) {
  std::size_t slot = 0;
  const auto add_subtree = [&](const auto& self, const Node& node) -> void {
    if (node.is_leaf()) {
      ++slot;
      return append_slot_values(tree, node, 1);
    }
    const std::size_t source_slot = slot, instruction_index = instructions_.size();
    instructions_.emplace_back();
    self(self, (&node)[node.left_offset]);
    instructions_[instruction_index] = make_instruction(node, source_slot, slot - source_slot);
    self(self, (&node)[node.left_offset + 1]);
  };
  add_subtree(add_subtree, tree.nodes[0]);
}

std::vector<std::int8_t> SimdTreeEvaluator::compute_rank_columns(const Matrix& features,
                                                                 std::size_t begin,
                                                                 std::size_t end) const {
  std::vector<std::int8_t> bytes(rank_columns_.size() * block_rows);
  std::array<std::int16_t, block_rows> ranks{};  // Negative if missing.
  for (std::size_t feature = 0; feature < finders_.size(); ++feature) {
    if (rank_columns_by_feature_[feature].empty()) continue;
    const std::span values(features.columns[feature] + begin, end - begin);
    finders_[feature].find_ranks(values, [&ranks, values](std::size_t row, int rank) {
      ranks[row] = rank | -static_cast<int>(std::isnan(values[row]));
    });
    for (const std::uint32_t column_index : rank_columns_by_feature_[feature]) {
      const std::int16_t first = rank_columns_[column_index].first_rank,
                         max_rank = thresholds_per_rank_column,
                         missing_rank = rank_columns_[column_index].default_left ? 0 : max_rank,
                         zero = 0;
      std::int8_t* rank_column = &bytes[column_index * block_rows];
#pragma omp simd
      for (std::size_t row = 0; row < block_rows; ++row) {
        const std::int16_t rank = ranks[row], above = rank - first,
                           least = above < zero ? zero : above;
        const std::int16_t local_rank = least > max_rank ? max_rank : least;
        rank_column[row] = (rank < 0 ? missing_rank : local_rank) - 128;
      }
    }
  }
  return bytes;
}

}  // namespace thalweg::ml
