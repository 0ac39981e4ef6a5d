#include "ml/explain/branch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/explain/branch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> d;

void apply_numeric_split(const Branch& branch, const double* x, double threshold, bool default_left,
                         bool is_left) {
  const Branch b = branch;
  for (std::size_t row = 0; row < b.row_count; row += hn::Lanes(d)) {
    const auto value = hn::Load(d, x + row), followed_before = hn::Load(d, b.followed_before + row);
    const auto left =
        default_left ? hn::Not(value > hn::Set(d, threshold)) : value <= hn::Set(d, threshold);
    hn::Store(is_left ? hn::IfThenElseZero(left, followed_before)
                      : hn::IfThenZeroElse(left, followed_before),
              d, b.follows_path + row);
  }
}

void propagate_products(const Branch& branch, const double* parent_products,
                        double* child_products) {
  const Branch b = branch;
  for (std::size_t point = 0; point < b.points.size(); ++point) {
    const BranchFactors factors = b.points[point];
    for (std::size_t row = 0, index = point * shap_block_size; row < b.row_count;
         row += hn::Lanes(d)) {
      const auto ratio_if_not_taken =
          hn::IfThenElse(hn::Load(d, b.followed_before + row) > hn::Zero(d),
                         hn::Set(d, factors.ratio_if_not_taken), hn::Set(d, b.cover_fraction));
      const auto ratio = hn::IfThenElse(hn::Load(d, b.follows_path + row) > hn::Zero(d),
                                        hn::Set(d, factors.ratio_if_taken), ratio_if_not_taken);
      hn::Store(hn::Load(d, parent_products + index + row) * ratio, d,
                child_products + index + row);
    }
  }
}

void accumulate_contributions(const Branch& branch, const double* child_totals, double factor,
                              double* parent_totals, double* contributions) {
  const Branch b = branch;
  for (std::size_t row = 0; row < b.row_count; row += hn::Lanes(d)) {
    const auto taken = hn::Load(d, b.follows_path + row) > hn::Zero(d);
    auto contribution = hn::Zero(d);
    for (std::size_t point = 0, index = row; point < b.points.size();
         ++point, index += shap_block_size) {
      const auto total = hn::Load(d, child_totals + index) * hn::Set(d, factor);
      hn::Store(hn::Load(d, parent_totals + index) + total, d, parent_totals + index);
      contribution += total * hn::IfThenElse(taken, hn::Set(d, b.points[point].weight_if_taken),
                                             hn::Set(d, b.points[point].weight_if_not_taken));
    }
    hn::Store(
        hn::Load(d, contributions + row) + contribution * hn::Load(d, b.followed_before + row), d,
        contributions + row);
  }
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(apply_numeric_split);
HWY_EXPORT(propagate_products);
HWY_EXPORT(accumulate_contributions);

void apply_numeric_split(const Branch& branch, const double* x, double threshold, bool default_left,
                         bool is_left) {
  HWY_DYNAMIC_DISPATCH(apply_numeric_split)(branch, x, threshold, default_left, is_left);
}

void propagate_products(const Branch& branch, const double* parent_products,
                        double* child_products) {
  HWY_DYNAMIC_DISPATCH(propagate_products)(branch, parent_products, child_products);
}

void accumulate_contributions(const Branch& branch, const double* child_totals, double factor,
                              double* parent_totals, double* contributions) {
  HWY_DYNAMIC_DISPATCH(accumulate_contributions)(branch, child_totals, factor, parent_totals,
                                                 contributions);
}

}  // namespace thalweg::ml
#endif
