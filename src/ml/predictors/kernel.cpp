// Each SIMD lane holds one row, so a row's summation order does not depend on the vector width.
#include "ml/predictors/kernel.hpp"

#include <algorithm>

#include "base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/predictors/kernel.cpp"
#include <hwy/foreach_target.h>
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
constexpr Doubles d;

HWY_INLINE Vector evaluate_kernel(const KernelMachine& machine, std::size_t vector_index,
                                  const double* rows) {
  const Kernel& kernel = machine.kernel;
  Vector sum = hn::Zero(d);
  for (const std::vector<double>& column : machine.support_vectors) {
    const Vector x = hn::LoadU(d, rows), s = hn::Set(d, column[vector_index]);
    sum += kernel.is_rbf() ? (x - s) * (x - s) : x * s;
    rows += hn::Lanes(d);
  }
  if (kernel.is_rbf()) return hn::Exp(d, sum * hn::Set(d, -kernel.gamma));
  const Vector base = sum * hn::Set(d, kernel.gamma) + hn::Set(d, kernel.offset);
  Vector power = base;
  for (int degree = 1; degree < kernel.degree; ++degree) power *= base;
  return power;
}

void predict_kernel_block(const KernelMachine& machine, const Matrix& expanded, std::size_t begin,
                          std::size_t end, double* totals) {
  const std::size_t lanes = hn::Lanes(d);
  std::vector<double> rows((expanded.columns.size() + 1) * lanes);
  for (std::size_t first = begin; first < end; first += lanes) {
    const std::size_t count = std::min(lanes, end - first);
    for (std::size_t i = 0; i < expanded.columns.size(); ++i)
      std::copy_n(expanded.columns[i] + first, count, &rows[(i + 1) * lanes]);
    Vector total = hn::Set(d, machine.intercept);
    for (std::size_t i = 0; i < machine.coefficients.size(); ++i)
      total += hn::Set(d, machine.coefficients[i]) * evaluate_kernel(machine, i, &rows[lanes]);
    hn::StoreU(total, d, rows.data());
    std::copy_n(rows.data(), count, totals + first);
  }
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(predict_kernel_block);

std::vector<double> KernelMachine::predict(const Matrix& expanded) const {
  std::vector<double> totals(expanded.row_count);
  parallel_for_blocks(expanded.row_count, 256, [&](std::size_t begin, std::size_t end) {
    HWY_DYNAMIC_DISPATCH(predict_kernel_block)(*this, expanded, begin, end, totals.data());
  });
  return totals;
}

}  // namespace thalweg::ml
#endif
