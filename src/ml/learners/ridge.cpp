#include "ml/learners/ridge.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <limits>

namespace thalweg::ml {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

VectorXd to_eigen_vector(std::span<const double> values) {
  return VectorXd::Map(values.data(), values.size());
}

// `explained` is the target's sum of squares along each principal component.
double select_gcv_penalty(const ArrayXd& eigenvalues, const ArrayXd& explained,
                          double total_sum_squares, double row_count) {
  const double unexplained = std::max(total_sum_squares - explained.sum(), 0.0);
  double best_penalty = row_count, min_error = std::numeric_limits<double>::infinity();
  for (int step = 12; step >= -24; --step) {
    const double penalty = row_count * std::pow(10.0, step / 4.0);
    const ArrayXd shrinkage = penalty / (eigenvalues + penalty);
    const double degrees_of_freedom = row_count - 1 - (1 - shrinkage).sum();
    const double error = (unexplained + (shrinkage.square() * explained).sum()) /
                         (degrees_of_freedom * degrees_of_freedom);
    // The GCV error is unreliable with under 2 residual degrees of freedom.
    if (degrees_of_freedom < 2 || !(error < min_error)) continue;
    min_error = error;
    best_penalty = penalty;
  }
  return best_penalty;
}

}  // namespace

std::vector<double> Ridge::predict(std::span<const std::vector<double>> columns) const {
  std::vector predictions(columns.front().size(), intercept);
  for (std::size_t i = 0; i < columns.size(); ++i)
    VectorXd::Map(predictions.data(), predictions.size()) +=
        coefficients[i] * to_eigen_vector(columns[i]);
  return predictions;
}

Ridge fit_ridge(std::span<const std::vector<double>> columns, std::span<const double> target,
                std::span<const double> weights, std::optional<double> penalty) {
  MatrixXd x(target.size(), columns.size());
  for (Eigen::Index i = 0; i < x.cols(); ++i) x.col(i) = to_eigen_vector(columns[i]);
  VectorXd weight = weights.empty() ? VectorXd::Ones(x.rows()) : to_eigen_vector(weights);
  weight /= weight.mean();
  const VectorXd means = x.transpose() * weight / x.rows();
  const double mean = to_eigen_vector(target).dot(weight) / x.rows();
  x = weight.cwiseSqrt().asDiagonal() * (x.rowwise() - means.transpose());
  const VectorXd y = weight.array().sqrt() * (to_eigen_vector(target).array() - mean);

  // Decompose the smaller of the two Gram matrices, which have the same nonzero eigenvalues.
  const bool is_wide = x.cols() > x.rows();
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(is_wide ? MatrixXd(x * x.transpose())
                                                               : MatrixXd(x.transpose() * x));
  const ArrayXd eigenvalues = solver.eigenvalues().array().max(0);
  const auto is_nonzero = eigenvalues > 1e-10 * eigenvalues.maxCoeff();
  const ArrayXd projections =
      solver.eigenvectors().transpose() * (is_wide ? y : VectorXd(x.transpose() * y));
  const ArrayXd explained = is_nonzero.select(
      is_wide ? ArrayXd(projections.square()) : ArrayXd(projections.square() / eigenvalues), 0);
  if (!penalty) penalty = select_gcv_penalty(eigenvalues, explained, y.squaredNorm(), x.rows());

  VectorXd solution =
      solver.eigenvectors() * is_nonzero.select(projections / (eigenvalues + *penalty), 0).matrix();
  if (is_wide) solution = x.transpose() * solution;
  return {mean - means.dot(solution), {solution.begin(), solution.end()}};
}

}  // namespace thalweg::ml
