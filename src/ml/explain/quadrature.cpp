#include "ml/explain/quadrature.hpp"

#include <algorithm>
#include <boost/math/special_functions/legendre.hpp>

namespace thalweg::ml {

std::vector<QuadraturePoint> make_quadrature(std::size_t feature_count) {
  const int order = std::max(static_cast<int>(feature_count + 1) / 2, 1);
  std::vector<QuadraturePoint> points;
  for (const double zero : boost::math::legendre_p_zeros<double>(order)) {
    const double slope = boost::math::legendre_p_prime(order, zero);
    const double weight = 1 / ((1 - zero * zero) * slope * slope);
    points.push_back({(1 + zero) / 2, weight});
    if (zero != 0) points.push_back({(1 - zero) / 2, weight});
  }
  return points;
}

}  // namespace thalweg::ml
