// SHAP values of a polynomial kernel. A power of a sum is not a product over features, but an
// exponential is, and s^n is n! times the coefficient of z^n in exp(z s). So the product formula of
// quadrature.hpp applies to power series in z, truncated after z^n. Each t is multiplied by z, so
// the integrand's degree is below n for any number of features.
#include <array>
#include <cmath>

#include "ml/explain/kernel_machine_shap.hpp"

namespace thalweg::ml {
namespace {

using PowerSeries = std::array<double, Kernel::max_degree + 1>;

PowerSeries make_exponential_series(double rate, int degree) {
  PowerSeries series{1};
  for (int n = 1; n <= degree; ++n) series[n] = series[n - 1] * rate / n;
  return series;
}

// Returns the coefficient of z^n in `product` * (`factor` - 1).
double compute_coefficient_increment(const PowerSeries& factor, const PowerSeries& product, int n) {
  double sum = 0;
  for (int k = 1; k <= n; ++k) sum += factor[k] * product[n - k];
  return sum;
}

// `product` starts as the background row's series. A present feature multiplies it by its factor.
void add_row_shap_values(PowerSeries product, std::span<const PowerSeries> factors, int degree,
                         QuadraturePoint point, double* shap_values) {
  for (const PowerSeries& factor : factors) {
    for (int n = degree; n > 0; --n)
      product[n] += point.t * compute_coefficient_increment(factor, product, n);
  }
  for (std::size_t feature = 0; feature < factors.size(); ++feature) {
    PowerSeries other_features = product;
    for (int n = 1; n < degree; ++n)
      other_features[n] -=
          point.t * compute_coefficient_increment(factors[feature], other_features, n);
    shap_values[feature * KernelMachineShapBlock::block_size] +=
        point.weight * compute_coefficient_increment(factors[feature], other_features, degree);
  }
}

}  // namespace

void add_polynomial_shap_values(const KernelMachineShapBlock& shap_block, Kernel kernel,
                                std::span<const QuadraturePoint> points, double* shap_values) {
  const double weight =
      shap_block.weight / make_exponential_series(1, kernel.degree)[kernel.degree];
  const std::size_t background_row_count = shap_block.background_row_count();
  std::vector<PowerSeries> factors(shap_block.feature_count());
  for (std::size_t i = 0; i < background_row_count * KernelMachineShapBlock::block_size; ++i) {
    const std::size_t background_row = i / KernelMachineShapBlock::block_size,
                      row = i % KernelMachineShapBlock::block_size;
    double sum = kernel.offset;
    for (std::size_t feature = 0; feature < factors.size(); ++feature) {
      const double background_term =
          shap_block.background_terms[feature * background_row_count + background_row];
      sum += background_term;
      factors[feature] = make_exponential_series(
          shap_block.row_terms[feature * KernelMachineShapBlock::block_size + row] -
              background_term,
          kernel.degree);
    }
    for (const QuadraturePoint point : points) {
      add_row_shap_values(make_exponential_series(sum, kernel.degree), factors, kernel.degree,
                          {point.t, point.weight * weight}, shap_values + row);
    }
  }
}

}  // namespace thalweg::ml
