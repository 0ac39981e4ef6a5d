#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <span>

#include "base/parallel.hpp"
#include "ml/tree/predict/compact_tree_evaluator.hpp"
#include "ml/tree/predict/simd_tree_evaluator.hpp"

namespace thalweg::ml {

// The leaves that a block of rows reaches in up to `max_tree_count` consecutive trees.
template <class Slot>
struct LeafIndexBlock {
  static constexpr std::size_t max_tree_count = Tree::interleave_count;

  std::size_t first_tree = 0, tree_count = 0;
  // For each tree, its leaf values, indexed by slot, then output.
  std::array<const double*, max_tree_count> values;
  alignas(64) std::array<std::array<Slot, SimdTreeEvaluator::block_rows>, max_tree_count> slots;
};

// Finds the leaves that rows reach, by the traversal method that is fastest for `row_count` rows.
class LeafIndexPredictor {
 public:
  LeafIndexPredictor(std::span<const Tree> trees, std::size_t row_count)
      : trees_(trees), row_count_(row_count) {
    if (row_count < min_rows_to_convert || trees.empty()) return;
    simd_evaluator_ = SimdTreeEvaluator::try_create(trees);
    if (!simd_evaluator_ && 4 * row_count >= trees[0].nodes.size())
      compact_evaluator_ = CompactTreeEvaluator::try_create(trees);
  }

  // Returns the rows per task: enough to reuse a large tree while it is cached, provided that every
  // thread still gets work.
  std::size_t get_batch_size() const {
    if (row_count_ <= block_rows) return block_rows;
    return std::clamp<std::size_t>(row_count_ / (4 * get_max_thread_count() * block_rows), 1, 8) *
           block_rows;
  }

  // Calls `visit(first_row, row_count, block)` with each `LeafIndexBlock` of the rows [`begin`,
  // `end`). Each row's trees are visited in order.
  void visit_leaves(const Matrix& features, std::size_t begin, std::size_t end, auto visit) const {
    if (simd_evaluator_) return traverse_simd(features, begin, end, visit);
    if (compact_evaluator_) return traverse_compact(features, begin, end, visit);
    end - begin < min_rows_for_tree_major ? traverse_row_major(features, begin, end, visit)
                                          : traverse_tree_major(features, begin, end, visit);
  }

 private:
  static constexpr std::size_t min_rows_for_tree_major = 10, min_rows_to_convert = 100,
                               block_rows = SimdTreeEvaluator::block_rows;

  bool advance_trees(auto& block, std::size_t max_count = Tree::interleave_count) const {
    block.first_tree += block.tree_count;
    block.tree_count = std::min(max_count, trees_.size() - block.first_tree);
    return block.tree_count > 0;
  }

  void traverse_simd(const Matrix& features, std::size_t begin, std::size_t end,
                     auto& visit) const {
    for (std::size_t first = begin; first < end; first += block_rows) {
      const std::size_t row_count = std::min(block_rows, end - first);
      const std::vector<std::int8_t> rank_columns =
          simd_evaluator_->compute_rank_columns(features, first, first + row_count);
      for (LeafIndexBlock<std::uint8_t> block; advance_trees(block);) {
        for (std::size_t i = 0; i < block.tree_count; ++i) {
          simd_evaluator_->find_slots(block.first_tree + i, rank_columns.data(), row_count,
                                      block.slots[i].data());
          block.values[i] = simd_evaluator_->get_slot_values(block.first_tree + i);
        }
        visit(first, row_count, block);
      }
    }
  }

  // Passes all rows through one tree at a time, while that tree is cached.
  void for_each_tree(std::size_t begin, std::size_t end, auto& visit, auto find_leaves) const {
    for (LeafIndexBlock<std::uint32_t> block; advance_trees(block, 1);) {
      block.values[0] = trees_[block.first_tree].values.data();
      for (std::size_t first = begin; first < end; first += block_rows) {
        const std::size_t row_count = std::min(block_rows, end - first);
        find_leaves(block.first_tree, first, row_count, block.slots[0].data());
        visit(first, row_count, block);
      }
    }
  }

  void traverse_compact(const Matrix& features, std::size_t begin, std::size_t end,
                        auto& visit) const {
    const std::vector<std::uint64_t> tiles = compact_evaluator_->make_tiles(features, begin, end);
    for_each_tree(begin, end, visit,
                  [&](std::size_t tree, RowIndex first, RowIndex row_count, std::uint32_t* leaves) {
                    if (first == begin && 4 * (end - begin) >= trees_[tree].nodes.size()) {
                      compact_evaluator_->prefetch_tree(tree);
                      prefetch(std::as_bytes(std::span(trees_[tree].values)));
                    }
                    compact_evaluator_->find_leaves(
                        tree, &tiles[(first - begin) * compact_evaluator_->keys_per_row()],
                        row_count, leaves);
                  });
  }

  void traverse_tree_major(const Matrix& features, std::size_t begin, std::size_t end,
                           auto& visit) const {
    std::vector<RowIndex> row_indices(end - begin);
    std::iota(row_indices.begin(), row_indices.end(), begin);
    for_each_tree(begin, end, visit,
                  [&](std::size_t tree, RowIndex first, RowIndex row_count, std::uint32_t* leaves) {
                    trees_[tree].find_leaves(
                        features, std::span(row_indices).subspan(first - begin, row_count), leaves);
                  });
  }

  void traverse_row_major(const Matrix& features, std::size_t begin, std::size_t end,
                          auto& visit) const {
    for (LeafIndexBlock<std::uint32_t> block; advance_trees(block);) {
      const std::span<const Tree> tree_batch = trees_.subspan(block.first_tree, block.tree_count);
      for (std::size_t i = 0; i < tree_batch.size(); ++i)
        block.values[i] = tree_batch[i].values.data();
      for (std::size_t row = begin; row < end; ++row) {
        const auto leaves = find_leaves(tree_batch, features, row);
        for (std::size_t i = 0; i < tree_batch.size(); ++i) block.slots[i][row - begin] = leaves[i];
      }
      visit(begin, end - begin, block);
    }
  }

  std::span<const Tree> trees_;
  std::size_t row_count_;
  std::optional<SimdTreeEvaluator> simd_evaluator_;
  std::optional<CompactTreeEvaluator> compact_evaluator_;
};

}  // namespace thalweg::ml
