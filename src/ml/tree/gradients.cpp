#include "ml/tree/gradients.hpp"

#include <algorithm>
#include <bit>

#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

// Returns the smallest power of two with `total` / step < 2^51.
double compute_quantization_step(double total) {
  return std::ldexp(1.0, std::ilogb(std::max(total, 1e-200)) - 50);
}

// Adding at least 2^52 * `step` leaves a double no bits for a fraction of `step`, which rounds
// `value`.
double round_to_step(double value, double step) {
  const double rounding_constant = 0x1.8p52 * step;
  return (value + rounding_constant) - rounding_constant;
}

}  // namespace

void Gradients::quantize() {
  GradientPair max_sum;
  for (std::size_t output = 0; output < output_count_; ++output) {
    const std::span<const GradientPair> pairs = get_output(output);
    const GradientPair absolute_sum = sum_over_rows(sampled_rows.size(), [&](std::size_t i) {
      return GradientPair{std::abs(pairs[sampled_rows[i]].gradient),
                          pairs[sampled_rows[i]].hessian};
    });
    max_sum = {std::max(max_sum.gradient, absolute_sum.gradient),
               std::max(max_sum.hessian, absolute_sum.hessian)};
  }
  GradientQuantizer quantizer{.gradient_step = compute_quantization_step(max_sum.gradient),
                              .row_count_unit = compute_quantization_step(max_sum.hessian)};
  quantizer.hessian_step =
      quantizer.row_count_unit * static_cast<double>(std::bit_ceil(sampled_rows.size() + 1));
  quantizer.inverse_hessian_step = 1 / quantizer.hessian_step;

  for (std::size_t output = 0; output < output_count_; ++output) {
    for_each_row_parallel(sampled_rows.size(), [quantizer, pairs = get_output(output),
                                                row_indices = sampled_rows.data()](std::size_t i) {
      GradientPair& pair = pairs[row_indices[i]];
      const double hessian = round_to_step(pair.hessian, quantizer.hessian_step);
      pair = {round_to_step(pair.gradient, quantizer.gradient_step),
              std::max(hessian, quantizer.hessian_step) + quantizer.row_count_unit};
    });
  }
  quantizer_ = quantizer;
}

}  // namespace thalweg::ml
