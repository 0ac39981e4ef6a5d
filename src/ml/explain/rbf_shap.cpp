// SHAP values of an RBF kernel. It is a product over features, so the formula of quadrature.hpp
// applies directly.
#include <array>
#include <utility>

#include "ml/explain/kernel_machine_shap.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/explain/rbf_shap.cpp"
#include <hwy/foreach_target.h>
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, KernelMachineShapBlock::block_size / 2>;
using Vector = hn::Vec<Doubles>;
constexpr Doubles d;
constexpr std::size_t block_size = KernelMachineShapBlock::block_size;

void compute_factors(std::span<const double> terms, std::vector<double>& factors) {
  factors.assign(terms.begin(), terms.end());
  factors.resize(terms.size() + block_size);
  for (std::size_t i = 0; i < terms.size(); i += hn::Lanes(d))
    hn::StoreU(hn::Exp(d, hn::Neg(hn::LoadU(d, &factors[i]))), d, &factors[i]);
}

// The product of the other features' factors is a prefix product times a suffix product. Two
// vectors of rows are interleaved, since each multiplication depends on the previous one.
HWY_INLINE void add_at_quadrature_point(QuadraturePoint point, std::size_t feature_count,
                                        const double* present, const double* absent,
                                        std::size_t stride, double* prefix_products,
                                        double* shap_values) {
  const Vector t = hn::Set(d, point.t);
  const std::array<std::size_t, 2> halves{0, block_size / 2};
  const auto multiply_factor = [&](std::size_t feature, Vector& product,
                                   std::size_t half) HWY_ATTR {
    const Vector absent_factor = hn::Set(d, absent[feature * stride]);
    const Vector change = hn::LoadU(d, present + feature * block_size + half) - absent_factor;
    return change * std::exchange(product, product * hn::MulAdd(t, change, absent_factor));
  };
  std::array products{hn::Set(d, point.weight), hn::Set(d, point.weight)};
  for (std::size_t feature = 0; feature < feature_count; ++feature) {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < 2; ++i) {
      hn::StoreU(products[i], d, prefix_products + feature * block_size + halves[i]);
      multiply_factor(feature, products[i], halves[i]);
    }
  }
  products.fill(hn::Set(d, 1));
  for (std::size_t feature = feature_count; feature-- > 0;) {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < 2; ++i) {
      const std::size_t index = feature * block_size + halves[i];
      hn::StoreU(
          hn::MulAdd(multiply_factor(feature, products[i], halves[i]),
                     hn::LoadU(d, prefix_products + index), hn::LoadU(d, shap_values + index)),
          d, shap_values + index);
    }
  }
}

void add_rbf_shap_values(const KernelMachineShapBlock& shap_block,
                         std::span<const QuadraturePoint> points, double* shap_values) {
  thread_local std::array<std::vector<double>, 3> thread_buffers;
  auto& [present, absent, prefix_products] = thread_buffers;
  compute_factors(shap_block.row_terms, present);
  compute_factors(shap_block.background_terms, absent);
  prefix_products.resize(present.size());
  const std::size_t feature_count = shap_block.feature_count(),
                    background_row_count = shap_block.background_row_count();
  for (std::size_t row = 0; row < block_size / 2; row += hn::Lanes(d)) {
    for (std::size_t background_row = 0; background_row < background_row_count; ++background_row) {
      for (const QuadraturePoint point : points) {
        add_at_quadrature_point({point.t, point.weight * shap_block.weight}, feature_count,
                                &present[row], &absent[background_row], background_row_count,
                                prefix_products.data(), shap_values + row);
      }
    }
  }
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(add_rbf_shap_values);

void add_rbf_shap_values(const KernelMachineShapBlock& shap_block,
                         std::span<const QuadraturePoint> points, double* shap_values) {
  HWY_DYNAMIC_DISPATCH(add_rbf_shap_values)(shap_block, points, shap_values);
}

}  // namespace thalweg::ml
#endif
