#include "ml/learners/oblivious_leaves.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"

namespace thalweg::ml {
namespace {

// Far from the optimum, a Newton step on a logit can overshoot without bound.
constexpr double max_logit_step = 10;

// Returns each leaf's gradient and hessian sums after adding `values`. Probabilities are updated
// through their odds, which needs one exponential per leaf, not per row.
std::vector<GradientPair> compute_leaf_gradient_sums(const Loss& loss, LeafAssignment leaves,
                                                     std::span<const RowIndex> rows,
                                                     std::span<const double> fitted,
                                                     std::span<const double> values) {
  const bool is_regression = loss.data().task_type() == TaskType::regression;
  const std::vector<double> updates =
      map_to_vector(values, [&](double value) { return is_regression ? value : std::exp(value); });
  return leaves.accumulate_by_leaf<GradientPair>(
      rows, 1, [&, is_regression](RowIndex row, std::size_t leaf, GradientPair* sums) {
        const double previous = fitted[row], update = updates[leaf];
        const double updated = is_regression
                                   ? previous + update
                                   : previous * update / (previous * update + 1 - previous);
        *sums += GradientPair{updated - loss.get_label(row, 0), loss.compute_hessian(updated)} *
                 loss.data().weight(row);
      });
}

void apply_scalar_newton_step(const Loss& loss, LeafAssignment leaves,
                              std::span<const RowIndex> rows, std::span<const double> fitted,
                              double l2, std::span<double> values) {
  const double max_step =
      loss.data().task_type() == TaskType::regression ? HUGE_VAL : max_logit_step;
  const std::vector<GradientPair> sums =
      compute_leaf_gradient_sums(loss, leaves, rows, fitted, values);
  for (std::size_t leaf = 0; leaf < leaves.leaf_count; ++leaf) {
    values[leaf] -= std::clamp(sums[leaf].gradient / std::max(sums[leaf].hessian + l2, 1e-300),
                               -max_step, max_step);
  }
}

// Returns each leaf's gradient and the lower triangle of its hessian, after adding `values`.
std::vector<double> compute_multiclass_derivatives(const Loss& loss, LeafAssignment leaves,
                                                   std::span<const RowIndex> rows,
                                                   std::span<const double> fitted,
                                                   std::span<const double> values) {
  const std::size_t class_count = loss.output_count();
  const std::vector<double> updates =
      map_to_vector(values, [](double value) { return std::exp(value); });
  const auto add_row = [&, class_count, updated = std::vector<double>(class_count)](
                           RowIndex row, std::size_t leaf, double* sums) mutable {
    double total = 0;
    for (std::size_t i = 0; i < class_count; ++i)
      total += updated[i] = fitted[row * class_count + i] * updates[leaf * class_count + i];
    for (double& probability : updated) probability /= total;
    for (std::size_t i = 0; i < class_count; ++i) {
      const double weighted = loss.data().weight(row) * updated[i];
      sums[i] += weighted - loss.data().weight(row) * loss.get_label(row, i);
      for (std::size_t j = i; j < class_count; ++j)
        sums[(i + 1) * class_count + j] += weighted * ((i == j) - updated[j]);
    }
  };
  return leaves.accumulate_by_leaf<double>(rows, class_count * (class_count + 1), add_row);
}

void apply_multiclass_newton_step(const Loss& loss, LeafAssignment leaves,
                                  std::span<const RowIndex> rows, std::span<const double> fitted,
                                  double l2, std::span<double> values) {
  const std::size_t class_count = loss.output_count();
  std::vector<double> derivatives =
      compute_multiclass_derivatives(loss, leaves, rows, fitted, values);
  for (std::size_t leaf = 0; leaf < leaves.leaf_count; ++leaf) {
    Eigen::Map<Eigen::MatrixXd> gradient_and_hessian(
        &derivatives[leaf * class_count * (class_count + 1)], class_count, class_count + 1);
    Eigen::Ref<Eigen::MatrixXd> hessian = gradient_and_hessian.rightCols(class_count);
    hessian.diagonal().array() += std::max(l2, 1e-6);
    Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(hessian).solveInPlace(gradient_and_hessian.col(0));
    for (std::size_t i = 0; i < class_count; ++i)
      values[leaf * class_count + i] -=
          std::clamp(gradient_and_hessian(i, 0), -max_logit_step, max_logit_step);
  }
}

}  // namespace

void LeafAssignment::add_leaf_values(std::span<double> raw, std::span<const double> values) const {
  const std::size_t output_count = values.size() / leaf_count;
  for (std::size_t output = 0; output < output_count; ++output) {
    for_each_row_parallel(leaf_indices.size(), [=, leaves = leaf_indices](std::size_t row) {
      raw[row * output_count + output] += values[leaves[row] * output_count + output];
    });
  }
}

std::vector<double> LeafEstimator::compute_leaf_values(const Loss& loss, LeafAssignment leaves,
                                                       std::span<const RowIndex> rows,
                                                       std::span<const double> fitted) const {
  std::vector<double> leaf_values(leaves.leaf_count * loss.output_count());
  for (int step = 0; step < newton_step_count; ++step) {
    (loss.output_count() == 1 ? apply_scalar_newton_step : apply_multiclass_newton_step)(
        loss, leaves, rows, fitted, l2, leaf_values);
  }
  for (double& value : leaf_values) value *= learning_rate;
  return leaf_values;
}

}  // namespace thalweg::ml
