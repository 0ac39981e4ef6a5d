#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "features/variables/variable_values.hpp"

namespace thalweg::features {

// Larger tables are randomly subsampled to this size.
inline constexpr std::size_t max_correlation_samples = 50'000;

// Computed over pairwise-complete samples. The coefficients are NaN if there are fewer than three,
// or if either variable is constant or never detected in them.
struct Correlation {
  std::size_t sample_count = 0;
  double pearson = missing_value, spearman = missing_value;
};

// A symmetric matrix, indexed by variable.
using CorrelationMatrix = std::vector<std::vector<Correlation>>;

CorrelationMatrix compute_correlations(std::span<const VariableValues> variables);

}  // namespace thalweg::features
