#include "ml/tree/split/split_evaluator.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/tree/split/split_evaluator.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
constexpr Doubles d;

// Scores one output of a cumulative histogram. Hessians are measured in units of `hessian_step`, so
// the integer part is the hessian and the fractional part encodes the row count. All but the last
// operations of a score are exact.
class OutputScanner {
 public:
  struct LeftSums {
    Vector gradient, hessian_steps, count_units;
  };

  HWY_INLINE OutputScanner(const CumulativeHistogram& histogram, std::size_t output,
                           bool missing_goes_right, const SplitEvaluator& evaluator)
      : prefix_sums_(histogram.prefix_sums(output)),
        evaluator_(evaluator),
        missing_sums_(missing_goes_right ? prefix_sums_[0] : GradientPair{}),
        total_(histogram.get_total(output)),
        hessian_steps_(std::floor(total_.hessian * evaluator.quantizer.inverse_hessian_step)),
        left_offset_(evaluator.penalty.l2 - missing_sums_.hessian),
        right_offset_(total_.hessian + missing_sums_.hessian + evaluator.penalty.l2) {}

  double hessian_steps() const { return hessian_steps_; }
  double count_units() const {
    return total_.hessian * evaluator_.quantizer.inverse_hessian_step - hessian_steps_;
  }

  HWY_INLINE LeftSums load_left(std::size_t i) const {
    Vector gradient, hessian;
    hn::LoadInterleaved2(d, &prefix_sums_[i].gradient, gradient, hessian);
    hessian =
        hn::MulSub(hessian, hn::Set(d, evaluator_.quantizer.inverse_hessian_step),
                   hn::Set(d, missing_sums_.hessian * evaluator_.quantizer.inverse_hessian_step));
    const Vector hessian_steps = hn::Floor(hessian);
    return {gradient - hn::Set(d, missing_sums_.gradient), hessian_steps, hessian - hessian_steps};
  }

  // Returns whether any entry in the vector at `i` may score above the bound, without a division.
  // The row count is left in the hessian, which lowers a score by a fraction less than
  // `row_count_unit / hessian_step`.
  HWY_INLINE bool may_exceed(std::size_t i, Vector screening_bound) const {
    Vector gradient, hessian;
    hn::LoadInterleaved2(d, &prefix_sums_[i].gradient, gradient, hessian);
    const Vector left = gradient - hn::Set(d, missing_sums_.gradient);
    const Vector right = hn::Set(d, total_.gradient) - left;
    const Vector left_denominator = hessian + hn::Set(d, left_offset_);
    const Vector right_denominator = hn::Set(d, right_offset_) - hessian;
    return !hn::AllFalse(
        d, left * left * right_denominator >
               hn::MulSub(screening_bound, right_denominator, right * right) * left_denominator);
  }

  HWY_INLINE Vector make_screening_bound(double bound) const {
    return hn::Set(d, bound * (1 - 1.5 * evaluator_.quantizer.row_count_unit *
                                       evaluator_.quantizer.inverse_hessian_step));
  }

  // A common denominator saves a division, and keeps the score symmetric in the two children.
  template <bool has_l1>
  HWY_INLINE Vector compute_scores(const LeftSums& side) const {
    Vector left = side.gradient, right = hn::Set(d, total_.gradient) - left;
    if constexpr (has_l1) {
      left = hn::Max(hn::Abs(left) - hn::Set(d, evaluator_.penalty.l1), hn::Zero(d));
      right = hn::Max(hn::Abs(right) - hn::Set(d, evaluator_.penalty.l1), hn::Zero(d));
    }
    const Vector step = hn::Set(d, evaluator_.quantizer.hessian_step),
                 l2 = hn::Set(d, evaluator_.penalty.l2);
    const Vector left_denominator = hn::MulAdd(side.hessian_steps, step, l2);
    const Vector right_denominator =
        hn::MulAdd(hn::Set(d, hessian_steps_) - side.hessian_steps, step, l2);
    return (left * left * right_denominator + right * right * left_denominator) /
           (left_denominator * right_denominator);
  }

 private:
  const GradientPair* prefix_sums_;
  const SplitEvaluator& evaluator_;
  GradientPair missing_sums_, total_;
  double hessian_steps_;
  // The children's denominators, excluding an entry's own hessian.
  double left_offset_, right_offset_;
};

// `is_simple` means one output and no L1 penalty, which `use_screening` requires.
template <bool is_simple, bool use_screening, bool prefer_last>
ScoredEntry find_best_threshold_impl(const CumulativeHistogram& histogram,
                                     const EntryRange& entries, bool missing_goes_right,
                                     const SplitEvaluator& evaluator) {
  const OutputScanner scanner(histogram, 0, missing_goes_right, evaluator);
  const double min_count_units = evaluator.min_rows * evaluator.quantizer.row_count_unit *
                                 evaluator.quantizer.inverse_hessian_step;
  const double min_hessian_steps =
      std::ceil(evaluator.min_hessian * evaluator.quantizer.inverse_hessian_step);
  const Vector end = hn::Set(d, static_cast<double>(entries.end));
  Vector best = hn::Set(d, -1), best_index = hn::Zero(d);
  bool is_below_min_score = use_screening && evaluator.min_score < entries.best_score;
  Vector bound =
      scanner.make_screening_bound(is_below_min_score ? evaluator.min_score : entries.best_score);
  for (std::size_t i = entries.first; i < entries.end; i += hn::Lanes(d)) {
    if (use_screening && !scanner.may_exceed(i, bound)) continue;
    const Vector index = hn::Iota(d, 0) + hn::Set(d, static_cast<double>(static_cast<long>(i)));
    const OutputScanner::LeftSums left = scanner.load_left(i);
    Vector scores = scanner.compute_scores<!is_simple>(left);
    for (std::size_t output = 1; !is_simple && output < histogram.output_count; ++output) {
      const OutputScanner output_scanner(histogram, output, missing_goes_right, evaluator);
      scores += output_scanner.compute_scores<true>(output_scanner.load_left(i));
    }
    const auto has_min_rows =
        hn::And(left.count_units >= hn::Set(d, min_count_units),
                left.count_units <= hn::Set(d, scanner.count_units() - min_count_units));
    const auto has_min_hessian =
        hn::And(left.hessian_steps >= hn::Set(d, min_hessian_steps),
                left.hessian_steps <= hn::Set(d, scanner.hessian_steps() - min_hessian_steps));

    scores = hn::IfThenElse(hn::And(hn::And(has_min_rows, has_min_hessian), index < end), scores,
                            hn::Set(d, -1));
    best_index = hn::IfThenElse(prefer_last ? scores >= best : scores > best, index, best_index);
    best = hn::Max(scores, best);
    if (is_below_min_score && !hn::AllFalse(d, best > hn::Set(d, evaluator.min_score))) {
      is_below_min_score = false;
      bound = scanner.make_screening_bound(entries.best_score);
    }
  }
  const Vector max_score = hn::MaxOfLanes(d, best);
  if (hn::GetLane(max_score) <= entries.best_score) return {hn::GetLane(max_score)};
  const Vector max_index =
      prefer_last ? hn::MaxOfLanes(d, hn::IfThenElseZero(best == max_score, best_index))
                  : hn::MinOfLanes(d, hn::IfThenElse(best == max_score, best_index, end));
  return {hn::GetLane(max_score), static_cast<std::uint32_t>(hn::GetLane(max_index))};
}

ScoredEntry find_best_threshold(const CumulativeHistogram& histogram, const EntryRange& entries,
                                bool missing_goes_right, const SplitEvaluator& evaluator) {
  static constexpr std::array specializations{
      std::array{find_best_threshold_impl<false, false, false>,
                 find_best_threshold_impl<false, false, true>},
      std::array{find_best_threshold_impl<true, false, false>,
                 find_best_threshold_impl<true, false, true>},
      std::array{find_best_threshold_impl<true, true, false>,
                 find_best_threshold_impl<true, true, true>}};
  // With few entries, the branch mispredictions of screening cost more than it saves.
  const bool use_screening = entries.best_score > 0 && entries.end >= entries.first + 128;
  const bool is_simple = histogram.output_count == 1 && evaluator.penalty.l1 == 0;
  return specializations[is_simple ? 1 + use_screening : 0][entries.prefer_last](
      histogram, entries, missing_goes_right, evaluator);
}

double estimate_entry_row_counts(const CumulativeHistogram& histogram,
                                 const GradientQuantizer& quantizer, double* row_counts) {
  const SplitEvaluator evaluator{quantizer};
  const OutputScanner scanner(histogram, 0, false, evaluator);
  const double rows_per_hessian = quantizer.decode_row_count(histogram.get_total()) /
                                  quantizer.decode_hessian(histogram.get_total());
  const auto to_row_counts = [&](Vector hessian_steps) HWY_ATTR {
    return hn::Floor(hessian_steps * hn::Set(d, quantizer.hessian_step * rows_per_hessian) +
                     hn::Set(d, 0.5));
  };
  row_counts[0] = hn::GetLane(to_row_counts(scanner.load_left(0).hessian_steps));
  Vector total = hn::Zero(d);
  for (std::size_t i = 1; i < histogram.size; i += hn::Lanes(d)) {
    const Vector entry_counts =
        to_row_counts(scanner.load_left(i).hessian_steps - scanner.load_left(i - 1).hessian_steps);
    hn::StoreU(entry_counts, d, row_counts + i);
    total += i + hn::Lanes(d) <= histogram.size
                 ? entry_counts
                 : hn::IfThenElseZero(hn::FirstN(d, histogram.size - i), entry_counts);
  }
  return row_counts[0] + hn::GetLane(hn::SumOfLanes(d, total));
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(find_best_threshold);
HWY_EXPORT(estimate_entry_row_counts);

double estimate_entry_row_counts(const CumulativeHistogram& histogram,
                                 const GradientQuantizer& quantizer, double* row_counts) {
  return HWY_DYNAMIC_DISPATCH(estimate_entry_row_counts)(histogram, quantizer, row_counts);
}

ScoredEntry find_best_threshold(const CumulativeHistogram& histogram, const EntryRange& entries,
                                bool missing_goes_right, const SplitEvaluator& evaluator) {
  return HWY_DYNAMIC_DISPATCH(find_best_threshold)(histogram, entries, missing_goes_right,
                                                   evaluator);
}

}  // namespace thalweg::ml
#endif
