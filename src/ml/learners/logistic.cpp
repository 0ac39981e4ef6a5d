#include "base/sequence.hpp"
#include "ml/learners/loss.hpp"
#include "ml/learners/ridge.hpp"
#include "stats/newton.hpp"

namespace thalweg::ml {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Keeps the intercept of an empty class finite, and makes the softmax intercepts identifiable.
constexpr double intercept_penalty = 1e-6;

void add_logistic_derivatives(const Loss& loss, const MatrixXd& x, std::span<const double> fitted,
                              stats::Derivatives& derivatives) {
  const Eigen::Index output_count = loss.output_count(), term_count = x.cols();
  const auto make_weighted_vector = [&](auto get_value) {
    return VectorXd::NullaryExpr(
               x.rows(),
               [=, &loss](Eigen::Index row) { return loss.data().weight(row) * get_value(row); })
        .eval();
  };
  for (Eigen::Index i = 0; i < output_count; ++i) {
    derivatives.gradient.segment(i * term_count, term_count) +=
        x.transpose() * make_weighted_vector([&](RowIndex row) {
          return fitted[row * output_count + i] - loss.get_label(row, i);
        });
    for (Eigen::Index j = 0; j <= i; ++j) {
      const MatrixXd weighted =
          make_weighted_vector([&](RowIndex row) {
            return fitted[row * output_count + i] * ((i == j) - fitted[row * output_count + j]);
          }).asDiagonal() *
          x;
      derivatives.hessian.block(i * term_count, j * term_count, term_count, term_count) +=
          x.transpose() * weighted;
    }
  }
}

}  // namespace

std::vector<Ridge> fit_logistic(std::span<const std::vector<double>> columns,
                                const TrainingSet& data, double penalty) {
  const Loss loss(data);
  const Eigen::Index output_count = loss.output_count(), term_count = columns.size() + 1;
  MatrixXd x = MatrixXd::Ones(data.row_count(), term_count);
  for (Eigen::Index i = 1; i < term_count; ++i)
    x.col(i) = VectorXd::Map(columns[i - 1].data(), x.rows());
  MatrixXd penalties =
      MatrixXd::Constant(term_count, output_count, std::max(penalty, intercept_penalty));
  penalties.row(0).fill(intercept_penalty);
  const std::vector<RowIndex> rows = make_indices(data.row_count());

  std::vector<double> fitted;
  const auto objective = [&](const VectorXd& coefficients, stats::Derivatives* derivatives) {
    data.throw_if_cancelled();
    const RowMajorMatrix raw = x * MatrixXd::Map(coefficients.data(), term_count, output_count);
    loss.apply_inverse_link({raw.data(), static_cast<std::size_t>(raw.size())}, fitted);
    const VectorXd penalty_gradient = penalties.reshaped().cwiseProduct(coefficients);
    if (derivatives != nullptr) {
      *derivatives = {penalty_gradient, penalties.reshaped().asDiagonal()};
      add_logistic_derivatives(loss, x, fitted, *derivatives);
    }
    return loss.compute_mean(fitted, rows) * data.compute_total_weight() +
           penalty_gradient.dot(coefficients) / 2;
  };
  const VectorXd solution =
      stats::minimize_newton(objective, VectorXd::Zero(term_count * output_count));
  std::vector<Ridge> fits;
  for (const double* first = solution.data(); first != solution.data() + solution.size();
       first += term_count)
    fits.push_back({*first, {first + 1, first + term_count}});
  return fits;
}

}  // namespace thalweg::ml
