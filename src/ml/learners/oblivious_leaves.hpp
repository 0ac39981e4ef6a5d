#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ml/learners/loss.hpp"
#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {

// The leaf index of each row in an oblivious tree.
struct LeafAssignment {
  std::size_t leaf_count;
  std::span<const std::uint16_t> leaf_indices;

  // Adds each row's leaf values to its raw predictions.
  void add_leaf_values(std::span<double> raw, std::span<const double> values) const;

  // Returns `width` totals per leaf. `add_row(row, leaf, totals)` adds one row's terms to the
  // totals of its leaf.
  template <class Total>
  std::vector<Total> accumulate_by_leaf(std::span<const RowIndex> rows, std::size_t width,
                                        const auto& add_row) const {
    const auto process_block = [&](std::size_t begin, std::size_t end) {
      std::vector<Total> sums(leaf_count * width);
      auto local_add_row = add_row;
      for (const RowIndex row : rows.subspan(begin, end - begin))
        local_add_row(row, leaf_indices[row], &sums[leaf_indices[row] * width]);
      return sums;
    };
    if (leaf_count * width > rows_per_parallel_block) return process_block(0, rows.size());
    return reduce_row_blocks(rows.size(), process_block,
                             [](std::vector<Total> sums, const auto& block_sums) {
                               std::ranges::transform(sums, block_sums, sums.begin(), std::plus());
                               return sums;
                             });
  }
};

struct LeafEstimator {
  double learning_rate, l2;
  int newton_step_count = 1;

  // Returns one value per leaf and output, estimated from `rows`. Multiclass Newton steps use the
  // full hessian.
  std::vector<double> compute_leaf_values(const Loss& loss, LeafAssignment leaves,
                                          std::span<const RowIndex> rows,
                                          std::span<const double> fitted) const;
};

}  // namespace thalweg::ml
