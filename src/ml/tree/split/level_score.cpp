#include "ml/tree/split/level_score.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/tree/split/level_score.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
constexpr Doubles d;

struct ChildSums {
  Vector left_gradient, left_hessian, right_gradient, right_hessian;
};

template <bool is_single_leaf>
HWY_INLINE ChildSums load_child_sums(CandidateSums candidates, GradientPair leaf_total,
                                     std::size_t i) {
  Vector gradient, hessian;
  Vector total_gradient = hn::Set(d, leaf_total.gradient),
         total_hessian = hn::Set(d, leaf_total.hessian);
  hn::LoadInterleaved2(d, &candidates.left[i].gradient, gradient, hessian);
  if (!is_single_leaf)
    hn::LoadInterleaved2(d, &candidates.total[i].gradient, total_gradient, total_hessian);
  return {gradient, hessian, total_gradient - gradient, total_hessian - hessian};
}

template <bool is_single_leaf>
HWY_INLINE void compute_terms_impl(CandidateSums estimation, CandidateSums evaluation,
                                   std::size_t candidate_count, double l2, bool accumulate,
                                   CosineTerms* terms) {
  const GradientPair estimation_total = *estimation.total, evaluation_total = *evaluation.total;
  for (std::size_t i = 0; i < candidate_count; i += hn::Lanes(d)) {
    const ChildSums estimation_sums =
        load_child_sums<is_single_leaf>(estimation, estimation_total, i);
    const ChildSums evaluation_sums =
        evaluation.left == estimation.left
            ? estimation_sums
            : load_child_sums<is_single_leaf>(evaluation, evaluation_total, i);
    const Vector left_denominator = estimation_sums.left_hessian + hn::Set(d, l2);
    const Vector right_denominator = estimation_sums.right_hessian + hn::Set(d, l2);
    const Vector inverse = hn::Set(d, 1) / (left_denominator * right_denominator);
    const Vector left = estimation_sums.left_gradient * right_denominator * inverse;
    const Vector right = estimation_sums.right_gradient * left_denominator * inverse;
    Vector numerator = hn::Zero(d), denominator = numerator;
    if (accumulate) hn::LoadInterleaved2(d, &terms[i].gradient, numerator, denominator);
    numerator += left * evaluation_sums.left_gradient + right * evaluation_sums.right_gradient;
    denominator +=
        left * left * evaluation_sums.left_hessian + right * right * evaluation_sums.right_hessian;
    hn::StoreInterleaved2(numerator, denominator, d, &terms[i].gradient);
  }
}

void compute_cosine_terms(CandidateSums estimation, CandidateSums evaluation,
                          std::size_t candidate_count, double l2, bool accumulate,
                          CosineTerms* terms) {
  if (estimation.is_single_leaf)
    return compute_terms_impl<true>(estimation, evaluation, candidate_count, l2, accumulate, terms);
  compute_terms_impl<false>(estimation, evaluation, candidate_count, l2, accumulate, terms);
}

// Splits that partition the rows identically may sum their scores in different orders. Removing the
// 16 low bits, which rounding may have changed, makes them tie, so the first is chosen.
HWY_INLINE Vector round_off_low_bits(Vector score) {
  const Vector scaled = score * hn::Set(d, 0x1p16 + 1);
  return scaled - (scaled - score);
}

ScoredBin find_best_cosine_split(const CosineTerms* terms, Bin first, Bin end, double noise_stddev,
                                 const double* deviates) {
  const Vector end_bin = hn::Set(d, end),
               lowest_score = hn::Set(d, std::numeric_limits<double>::lowest());
  Vector best_scores = lowest_score, best_bins = hn::Zero(d),
         split_bin = hn::Iota(d, 0) + hn::Set(d, first);
  for (std::size_t i = first; i < end; i += hn::Lanes(d)) {
    Vector numerator, denominator;
    hn::LoadInterleaved2(d, &terms[i].gradient, numerator, denominator);
    const Vector score =
        round_off_low_bits(numerator / hn::Sqrt(hn::Max(denominator, hn::Set(d, 1e-200)))) +
        hn::Set(d, noise_stddev) * hn::LoadU(d, deviates + i);
    const auto is_better = hn::And(hn::Lt(split_bin, end_bin), hn::Gt(score, best_scores));
    best_scores = hn::IfThenElse(is_better, score, best_scores);
    best_bins = hn::IfThenElse(is_better, split_bin, best_bins);
    split_bin += hn::Set(d, static_cast<double>(hn::Lanes(d)));
  }
  const Vector max_score = hn::MaxOfLanes(d, best_scores);
  if (hn::GetLane(max_score) == hn::GetLane(lowest_score))
    return {hn::GetLane(lowest_score), first};
  const auto bin = static_cast<Bin>(
      hn::GetLane(hn::MinOfLanes(d, hn::IfThenElse(best_scores == max_score, best_bins, end_bin))));
  return {hn::GetLane(max_score) - noise_stddev * deviates[bin], bin};
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(compute_cosine_terms);
HWY_EXPORT(find_best_cosine_split);

void compute_cosine_terms(CandidateSums estimation, CandidateSums evaluation,
                          std::size_t candidate_count, double l2, bool accumulate,
                          CosineTerms* terms) {
  // A positive `l2` makes the Newton step of an empty child 0, not NaN.
  HWY_DYNAMIC_DISPATCH(compute_cosine_terms)(estimation, evaluation, candidate_count,
                                             std::max(l2, 1e-20), accumulate, terms);
}

ScoredBin find_best_cosine_split(const CosineTerms* terms, Bin first, Bin end, double noise_stddev,
                                 const double* deviates) {
  return HWY_DYNAMIC_DISPATCH(find_best_cosine_split)(terms, first, end, noise_stddev, deviates);
}

}  // namespace thalweg::ml
#endif
