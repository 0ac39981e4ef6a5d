#pragma once

#include <Eigen/Cholesky>
#include <functional>

namespace thalweg::stats {

struct Derivatives {
  Eigen::VectorXd gradient;
  Eigen::MatrixXd hessian;  // Only the lower triangle is read.
};

// Returns the minimizer of a smooth, strictly convex `objective`, by Newton's method with step
// halving. `objective` returns its value, and fills in its second argument unless that is null.
Eigen::VectorXd minimize_newton(
    const std::function<double(const Eigen::VectorXd&, Derivatives*)>& objective,
    Eigen::VectorXd start);

}  // namespace thalweg::stats
