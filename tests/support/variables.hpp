#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/sequence.hpp"
#include "features/variables/z_scores.hpp"
#include "support/descriptive_reference.hpp"

namespace thalweg {

// Returns a variable with no non-detects.
inline features::VariableValues make_variable(std::vector<double> values) {
  std::vector<bool> is_censored(values.size());
  return {.values = std::move(values), .is_censored = std::move(is_censored)};
}

// Returns the z-scores of the reference table.
inline ml::SampleMatrix load_reference_samples() {
  const auto load_variable = [](std::size_t i) {
    return make_variable(get_reference_values("/samples/x/" + std::to_string(i)));
  };
  return features::ZScores(map_to_vector(make_indices(12), load_variable)).get_imputed_values();
}

}  // namespace thalweg
