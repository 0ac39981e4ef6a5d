// Gaussian process regression with the sum of a constant, a linear and an RBF kernel. Each kernel
// has a stationary component and one that decays with the time between two rows. The variances are
// fixed: on a few hundred samples, maximum likelihood estimates predict later samples no better.
#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "ml/learners/basis_expansion.hpp"
#include "ml/learners/blend_members.hpp"
#include "ml/learners/ridge.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t max_gp_rows = 450, max_gp_features = 30;
constexpr double gp_noise_variance = 0.3, gp_time_scale = 3, gp_rbf_gamma = 0.5;

// Both components are fractions of the target's variance.
struct KernelVariance {
  double stationary, decaying;
  double evaluate(double age, double other_age) const {
    return stationary + decaying * std::exp(-std::abs(age - other_age) / gp_time_scale);
  }
};
constexpr KernelVariance constant_kernel_variance{1, 0.1}, linear_kernel_variance{0.3, 0.1},
    rbf_kernel_variance{0.05, 0.03};

// Returns a basis scaled by each feature's importance in a pilot ridge fit, so that important
// features dominate distances. Only the top `max_gp_features` features are kept.
BasisExpansion make_relevance_scaled_basis(const TrainingSet& data, double tail_fraction) {
  constexpr double uniform_fraction = 0.15;
  BasisExpansion basis = make_clipped_basis(data, tail_fraction);
  const Ridge pilot = fit_ridge(expand_basis(basis, data.matrix()), data.target,
                                compute_age_weights(data, 0.5), {});
  std::vector<double> importances(basis.size());
  for (std::size_t feature = 0, term_index = 0; feature < basis.size(); ++feature) {
    for (const std::size_t end = term_index + basis[feature].size(); term_index < end; ++term_index)
      importances[feature] += std::pow(pilot.coefficients[term_index], 2) / basis[feature].size();
  }
  std::vector<std::uint32_t> selected = make_indices(importances.size());
  std::ranges::stable_sort(selected, std::greater(),
                           [&](std::size_t feature) { return importances[feature]; });
  truncate_to(selected, max_gp_features);
  const double total =
      stats::Moments::compute(gather(importances, selected)).mean * selected.size();
  BasisExpansion scaled_basis(basis.size());
  for (const std::size_t feature : selected) {
    const double relative_importance =
        total > 0 ? importances[feature] / total : 1.0 / selected.size();
    const double scale = std::sqrt((1 - uniform_fraction) * relative_importance +
                                   uniform_fraction / selected.size());
    scaled_basis[feature] = map_to_vector(basis[feature], [&](const LinearTerm& term) {
      return apply_coefficients({{term}}, {&scale, 1}).front();
    });
  }
  return scaled_basis;
}

MatrixXd compute_covariance_matrix(const MatrixXd& x, std::span<const double> ages) {
  MatrixXd covariance = x * x.transpose();
  const VectorXd squared_norms = covariance.diagonal();
  for (Eigen::Index j = 0; j < covariance.cols(); ++j) {
    for (Eigen::Index i = j; i < covariance.rows(); ++i) {
      const double time_correlation = KernelVariance{0, 1}.evaluate(ages[i], ages[j]),
                   product = covariance(i, j);
      const double rbf =
          std::exp(-gp_rbf_gamma * (squared_norms[i] + squared_norms[j] - 2 * product));
      covariance(i, j) =
          constant_kernel_variance.stationary + linear_kernel_variance.stationary * product +
          rbf_kernel_variance.stationary * rbf +
          time_correlation *
              (constant_kernel_variance.decaying + linear_kernel_variance.decaying * product +
               rbf_kernel_variance.decaying * rbf);
    }
  }
  return covariance;
}

// Solves twice, the second time with a larger noise variance for rows that have large residuals.
VectorXd solve_with_huber_weights(const MatrixXd& covariance, const VectorXd& target,
                                  const VectorXd& weights) {
  VectorXd noise_variances = gp_noise_variance * weights.mean() * weights.cwiseInverse(), solution;
  for (int iteration = 0; iteration < 2; ++iteration) {
    MatrixXd noisy_covariance = covariance;
    noisy_covariance.diagonal() += noise_variances;
    solution = Eigen::LLT<Eigen::Ref<MatrixXd>>(noisy_covariance).solve(target);
    const VectorXd residuals = noise_variances.cwiseProduct(solution);
    noise_variances.array() /=
        VectorXd::Map(compute_huber_weights({residuals.begin(), residuals.end()}).data(),
                      residuals.size())
            .array();
  }
  return solution;
}

}  // namespace

Blend::Member fit_gaussian_process(const TrainingSet& data, double tail_fraction) {
  const BasisExpansion basis = make_relevance_scaled_basis(data, tail_fraction);
  const TrainingSubset subset(data, subsample(data.row_count(), max_gp_rows));
  const std::size_t row_count = subset.set.row_count();
  KernelMachine machine{{gp_rbf_gamma}, expand_basis(basis, subset.set.matrix())};
  MatrixXd x(row_count, machine.support_vectors.size());
  for (Eigen::Index i = 0; i < x.cols(); ++i)
    x.col(i) = VectorXd::Map(machine.support_vectors[i].data(), row_count);
  const auto ages = map_to_vector(make_indices(row_count),
                                  [&](RowIndex row) { return subset.set.relative_age(row); });
  const double mean = stats::Moments::compute(subset.set.target).mean;
  const VectorXd solution = solve_with_huber_weights(
      compute_covariance_matrix(x, ages),
      VectorXd::Map(subset.set.target.data(), row_count).array() - mean,
      VectorXd::NullaryExpr(row_count, [&](Eigen::Index row) { return subset.set.weight(row); }));

  double intercept = mean;
  VectorXd slopes = VectorXd::Zero(x.cols());
  for (std::size_t row = 0; row < row_count; ++row) {
    intercept += solution[row] * constant_kernel_variance.evaluate(ages[row], 0);
    slopes += solution[row] * linear_kernel_variance.evaluate(ages[row], 0) * x.row(row);
    machine.coefficients.push_back(solution[row] * rbf_kernel_variance.evaluate(ages[row], 0));
  }
  return {.name = tail_fraction > 0 ? "Gaussian process on trimmed inputs" : "Gaussian process",
          .linear = {{{intercept, apply_coefficients(
                                      basis, {slopes.data(), machine.support_vectors.size()})}}},
          .kernel = {basis, std::move(machine)}};
}

}  // namespace thalweg::ml
