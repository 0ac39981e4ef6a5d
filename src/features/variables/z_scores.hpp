// Standardizes variables, so that distances between samples are meaningful.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "features/variables/variable_values.hpp"
#include "ml/unsupervised/coordinates.hpp"

namespace thalweg::features {

// Selects the variables that are observed in at least half of the samples and whose detected values
// vary, and then the samples that have at least half of those variables.
struct ZScores {
  ZScores() = default;
  explicit ZScores(std::span<const VariableValues> all_variables);

  // Returns `values` with each missing value replaced by the mean, 0.
  ml::SampleMatrix get_imputed_values() const;

  std::vector<std::uint32_t> variables, samples;  // The indices of those selected.
  std::vector<bool> is_log;                       // Skewed variables are log-transformed first.
  ml::SampleMatrix values;                        // Uses the population standard deviation.
};

}  // namespace thalweg::features
