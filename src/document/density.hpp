// Density estimates for violin plots.
#pragma once

#include <cstddef>
#include <vector>

namespace thalweg::document {

// A density on an evenly spaced grid from the minimum to the maximum value, scaled to a peak of 1.
struct Density {
  std::vector<double> grid_points, heights;
};

// Returns a Gaussian kernel density estimate with Silverman's bandwidth. If `is_log`, uses the logs
// of the positive values. `values` must contain no NaN.
Density estimate_density(std::vector<double> values, bool is_log);

}  // namespace thalweg::document
