#include "ml/learners/loss.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sequence.hpp"
#include "ml/learners/censoring.hpp"
#include "ml/tree/row_blocks.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {

std::vector<double> Loss::compute_base_scores() const {
  if (data_.task_type() == TaskType::regression) return {data_.compute_target_mean()};
  std::vector<double> log_priors = map_to_vector(
      data_.compute_class_priors(), [](double prior) { return std::log(std::max(prior, 1e-9)); });
  if (output_count_ == 1) return {log_priors[1] - log_priors[0]};
  const double centre = stats::Moments::compute(log_priors).mean;
  for (double& value : log_priors) value -= centre;
  return log_priors;
}

std::vector<double> Loss::repeat_for_rows(std::span<const double> raw) const {
  std::vector<double> repeated;
  repeated.reserve(data_.row_count() * output_count_);
  for (std::size_t row = 0; row < data_.row_count(); ++row) repeated.append_range(raw);
  return repeated;
}

std::span<const double> Loss::apply_inverse_link(std::span<const double> raw,
                                                 std::vector<double>& buffer) const {
  // The likelihood is flat deep inside a censoring interval, so trees alone would stop just past
  // the limit. Centre the expectation midway between the trees' prediction and that of the linear
  // model, which extrapolates the trend.
  for (const CensoredTarget& bounds : data_.censored) {
    const double centre = std::midpoint(raw[bounds.row], data_.target[bounds.row]);
    expected_target_[bounds.row] =
        compute_truncated_normal_moments(bounds, centre, data_.noise_stddev).mean;
  }
  if (data_.task_type() == TaskType::regression) return raw;
  buffer.resize(raw.size());
  for_each_row_block(data_.row_count(), [&](std::size_t begin, std::size_t end) {
    const std::span values(&buffer[begin * output_count_], (end - begin) * output_count_);
    std::ranges::copy(raw.subspan(begin * output_count_, values.size()), values.begin());
    if (output_count_ > 1) return softmax_rows(values, output_count_);
    for (double& value : values) value = 1 / (1 + bounded_exp(-value));
  });
  return buffer;
}

void Loss::compute_gradients(std::span<const double> fitted, double hessian_factor,
                             Gradients& gradients) const {
  const bool has_unit_hessian = data_.task_type() == TaskType::regression || hessian_factor == 0;
  for (std::size_t output = 0; output < output_count_; ++output) {
    // Capture by value, so that the compiler can rule out aliasing with the output.
    for_each_row_parallel(data_.row_count(), [=, gradient_pairs = gradients.get_output(output),
                                              target = target_, weights = data_.weights,
                                              output_count = output_count_](RowIndex row) {
      const double value = fitted[row * output_count + output];
      const GradientPair unweighted{value - get_label(target[row], output, output_count),
                                    has_unit_hessian ? 1 : hessian_factor * (value * (1 - value))};
      gradient_pairs[row] = weights.empty() ? unweighted : unweighted * weights[row];
    });
  }
}

double Loss::compute_mean(std::span<const double> fitted, std::span<const RowIndex> rows) const {
  const auto compute_row_loss = [&](RowIndex row) {
    const double target = target_[row];
    if (data_.task_type() == TaskType::regression)
      return (fitted[row] - target) * (fitted[row] - target) / 2;
    const double true_class_probability =
        output_count_ > 1 ? fitted[row * output_count_ + static_cast<std::size_t>(target)]
                          : 1 - std::abs(target - fitted[row]);
    return -std::log(std::max(true_class_probability, 1e-300));
  };
  const auto [loss, weight] = sum_over_rows(rows.size(), [&](std::size_t i) {
    return GradientPair{compute_row_loss(rows[i]), 1} * data_.weight(rows[i]);
  });
  return loss / weight;
}

}  // namespace thalweg::ml
