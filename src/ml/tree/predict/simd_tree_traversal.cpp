#include "ml/tree/predict/simd_tree_evaluator.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/tree/predict/simd_tree_traversal.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::int8_t, 64> d;
using Bytes = hn::Vec<decltype(d)>;

// Processes four vectors of rows at a time, to amortize the load of each instruction.
template <bool is_oblivious>
HWY_INLINE void execute_instructions_impl(
    std::span<const SimdTreeEvaluator::SplitInstruction> instructions,
    const std::int8_t* rank_columns, std::size_t row_count, std::int8_t* slots) {
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t row = 0; row < row_count; row += 4 * lanes) {
    Bytes first = hn::Zero(d), second = first, third = first, fourth = first;
    for (const SimdTreeEvaluator::SplitInstruction& instruction : instructions) {
      const std::int8_t* ranks =
          rank_columns + instruction.rank_column * SimdTreeEvaluator::block_rows + row;
      const auto advance = [&](Bytes current_slots, std::size_t vector) HWY_ATTR {
        auto goes_right = hn::LoadU(d, ranks + vector * lanes) > hn::Set(d, instruction.threshold);
        if (!is_oblivious)
          goes_right = hn::And(goes_right, current_slots == hn::Set(d, instruction.source_slot));
        return current_slots + hn::IfThenElseZero(goes_right, hn::Set(d, instruction.slot_offset));
      };
      first = advance(first, 0);
      second = advance(second, 1);
      third = advance(third, 2);
      fourth = advance(fourth, 3);
    }
    hn::StoreU(first, d, slots + row);
    hn::StoreU(second, d, slots + row + lanes);
    hn::StoreU(third, d, slots + row + 2 * lanes);
    hn::StoreU(fourth, d, slots + row + 3 * lanes);
  }
}

void execute_instructions(std::span<const SimdTreeEvaluator::SplitInstruction> instructions,
                          bool is_oblivious, const std::int8_t* rank_columns, std::size_t row_count,
                          std::int8_t* slots) {
  if (is_oblivious)
    return execute_instructions_impl<true>(instructions, rank_columns, row_count, slots);
  execute_instructions_impl<false>(instructions, rank_columns, row_count, slots);
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(execute_instructions);

void SimdTreeEvaluator::find_slots(std::size_t tree, const std::int8_t* rank_columns,
                                   std::size_t row_count, std::uint8_t* slots) const {
  const TreeLayout& layout = trees_[tree];
  HWY_DYNAMIC_DISPATCH(execute_instructions)(
      std::span(instructions_).subspan(layout.first_instruction, layout.instruction_count),
      layout.is_oblivious, rank_columns, row_count, reinterpret_cast<std::int8_t*>(slots));
}

}  // namespace thalweg::ml
#endif
