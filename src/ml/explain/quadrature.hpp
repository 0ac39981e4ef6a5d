// If the value function is a product over d features, in which feature j contributes u if present
// and w if absent, the Shapley value of j is (u - w) times the integral over t in [0, 1] of the
// product of the other features' t u + (1 - t) w. The integrand is a polynomial of degree d - 1, so
// Gauss-Legendre quadrature with ceil(d / 2) points is exact.
#pragma once

#include <cstddef>
#include <vector>

namespace thalweg::ml {

struct QuadraturePoint {
  double t, weight;
};

// Returns points on [0, 1] that are exact for a product over `feature_count` features.
std::vector<QuadraturePoint> make_quadrature(std::size_t feature_count);

}  // namespace thalweg::ml
