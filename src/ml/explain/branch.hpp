// The SIMD operations of path-dependent TreeSHAP on one branch, for a block of rows.
//
// A leaf's contribution to a prediction is a product over the features on its path (see
// quadrature.hpp): u is 1 if the row follows all of the feature's splits, and w is the fraction of
// the cover that does. Descending a branch replaces one feature's factor in the product. On the way
// back, the subtree's total times the change in (u - w) / factor is added to that feature's SHAP
// value.
#pragma once

#include <cstddef>
#include <span>

namespace thalweg::ml {

inline constexpr std::size_t shap_block_size = 128;

// The factors at one quadrature point, for a row that followed the feature's earlier splits.
struct BranchFactors {
  double ratio_if_taken, ratio_if_not_taken;
  double weight_if_taken, weight_if_not_taken;
};

// Each array holds `shap_block_size` values; products and totals hold that many per quadrature
// point.
struct Branch {
  std::size_t row_count;
  std::span<const BranchFactors> points;
  double cover_fraction;  // Also the ratio for a row with `followed_before` 0.
  // 1 if the row followed all of the feature's earlier splits, and otherwise 0.
  const double* followed_before;
  double* follows_path;  // The same, including this split.
};

// Computes `branch.follows_path` from the feature values `x`.
void apply_numeric_split(const Branch& branch, const double* x, double threshold, bool default_left,
                         bool is_left);
void propagate_products(const Branch& branch, const double* parent_products,
                        double* child_products);
void accumulate_contributions(const Branch& branch, const double* child_totals, double factor,
                              double* parent_totals, double* contributions);

}  // namespace thalweg::ml
