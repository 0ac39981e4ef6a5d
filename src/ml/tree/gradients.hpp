// The gradient and hessian of each row, for each output of a tree.
//
// Before a tree is grown, all values are quantized so that no sum of them needs more than a
// double's 53 bits. Sums are then exact: they do not depend on order, thread count or SIMD width,
// and two splits that partition the rows identically tie exactly. The hessian's step leaves spare
// low bits, to which each row adds `row_count_unit`, so one addition also counts rows.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "base/measurement.hpp"
#include "base/row_index.hpp"

namespace thalweg::ml {

struct alignas(16) GradientPair {
  double gradient = 0;
  double hessian = 0;  // After `quantize`, includes one `row_count_unit` per row.

  GradientPair operator+(GradientPair other) const {
    return {gradient + other.gradient, hessian + other.hessian};
  }
  GradientPair operator-(GradientPair other) const {
    return {gradient - other.gradient, hessian - other.hessian};
  }
  GradientPair operator*(double factor) const { return {gradient * factor, hessian * factor}; }
  GradientPair& operator+=(GradientPair other) { return *this = *this + other; }
};

struct GradientQuantizer {
  double gradient_step = 0, hessian_step = 0, row_count_unit = 0;
  double inverse_hessian_step = 0;

  double decode_hessian(GradientPair sums) const {
    return static_cast<double>(static_cast<long long>(sums.hessian * inverse_hessian_step)) *
           hessian_step;
  }
  double decode_row_count(GradientPair sums) const {
    return (sums.hessian - decode_hessian(sums)) / row_count_unit;
  }
};

class Gradients {
 public:
  explicit Gradients(std::size_t row_count, std::size_t output_count = 1)
      : row_count_(row_count), output_count_(output_count), pairs_(row_count * output_count) {}

  std::size_t row_count() const { return row_count_; }
  std::size_t output_count() const { return output_count_; }
  std::span<GradientPair> get_output(std::size_t output = 0) {
    return {&pairs_[output * row_count_], row_count_};
  }
  std::span<const GradientPair> get_output(std::size_t output = 0) const {
    return {&pairs_[output * row_count_], row_count_};
  }

  void scale_row(RowIndex row, double factor) {
    for (std::size_t index = row; index < pairs_.size(); index += row_count_)
      pairs_[index] = pairs_[index] * factor;
  }
  // Returns the sum of `term(pair)` over the outputs of `row`.
  double sum_over_outputs(RowIndex row, auto term) const {
    double sum = 0;
    for (std::size_t index = row; index < pairs_.size(); index += row_count_)
      sum += term(pairs_[index]);
    return sum;
  }

  // Quantizes the pairs of `sampled_rows`, and adds `row_count_unit` to each hessian.
  void quantize();
  const GradientQuantizer& quantizer() const { return quantizer_; }

  std::vector<RowIndex> sampled_rows;  // The next tree's training rows, ascending.

 private:
  std::size_t row_count_, output_count_;
  std::vector<GradientPair> pairs_;
  GradientQuantizer quantizer_;
};

}  // namespace thalweg::ml
