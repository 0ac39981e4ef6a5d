// A layout of small trees in which SIMD instructions evaluate a vector of rows at once.
//
// A rank column has one byte per row of a block: the value's rank among up to 255 thresholds of one
// feature, with missing values lowest or highest. A slot is a leaf's index from the left, and every
// row starts in slot 0.
//
// Each split is one instruction: rows that are in the first slot of its subtree and above its
// threshold move to the first slot of its right child. In an oblivious tree, one instruction per
// level applies to all rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ml/tree/binning/rank_finder.hpp"
#include "ml/tree/tree.hpp"

namespace thalweg::ml {

class SimdTreeEvaluator {
 public:
  static constexpr std::size_t block_rows = 512;

  struct SplitInstruction {
    std::uint32_t rank_column;
    std::int8_t threshold;  // Ranks start at -128.
    std::uint8_t source_slot, slot_offset;
  };

  // Returns nullopt if any tree has a categorical split or more than 256 leaves, or if a feature
  // has more than 32767 distinct thresholds.
  static std::optional<SimdTreeEvaluator> try_create(std::span<const Tree> trees);

  std::vector<std::int8_t> compute_rank_columns(const Matrix& features, std::size_t begin,
                                                std::size_t end) const;
  // May write up to `block_rows` entries of `slots`, beyond `row_count`.
  void find_slots(std::size_t tree, const std::int8_t* rank_columns, std::size_t row_count,
                  std::uint8_t* slots) const;
  // Returns the leaf values of `tree`, indexed by slot, then output.
  const double* get_slot_values(std::size_t tree) const {
    return &values_[trees_[tree].first_value];
  }

 private:
  struct TreeLayout {
    std::size_t first_instruction, instruction_count, first_value;
    bool is_oblivious;
  };
  struct RankColumn {
    std::uint32_t feature;
    std::int16_t first_rank;
    bool default_left;

    bool operator==(const RankColumn&) const = default;
  };

  bool rank_thresholds(std::span<const Node* const> splits);
  SplitInstruction make_instruction(const Node& split, std::size_t source_slot,
                                    std::size_t slot_offset);
  void add_levels(const Tree& tree, std::span<const Node* const> levels);
  void add_splits(const Tree& tree);
  void append_slot_values(const Tree& tree, const Node& node, std::size_t slot_count);

  std::vector<std::vector<double>> thresholds_;  // For each feature, ascending.
  std::vector<RankFinder> finders_;
  std::vector<RankColumn> rank_columns_;
  std::vector<std::vector<std::uint32_t>> rank_columns_by_feature_;
  std::vector<TreeLayout> trees_;
  std::vector<SplitInstruction> instructions_;
  std::vector<double> values_;
};

}  // namespace thalweg::ml
