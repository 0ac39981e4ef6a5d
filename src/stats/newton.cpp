#include "stats/newton.hpp"

namespace thalweg::stats {

Eigen::VectorXd minimize_newton(
    const std::function<double(const Eigen::VectorXd&, Derivatives*)>& objective,
    Eigen::VectorXd start) {
  constexpr int max_iterations = 60, max_halvings = 30;
  Eigen::VectorXd point = std::move(start);
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    Derivatives derivatives{Eigen::VectorXd::Zero(point.size()),
                            Eigen::MatrixXd::Zero(point.size(), point.size())};
    const double value = objective(point, &derivatives);
    Eigen::VectorXd step = derivatives.hessian.llt().solve(derivatives.gradient);
    if (!(step.dot(derivatives.gradient) > 1e-12 * (1 + std::abs(value)))) break;
    for (int halving_count = 0; !(objective(point - step, nullptr) < value); step /= 2) {
      if (++halving_count > max_halvings) return point;
    }
    point -= step;
  }
  return point;
}

}  // namespace thalweg::stats
