// The outputs of SciPy, scikit-learn and umap-learn that record_descriptive_reference.py recorded.
#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace thalweg {

// Returns the array or scalar at the JSON pointer `pointer`, such as "/anova/0/f".
inline std::vector<double> get_reference_values(const std::string& pointer) {
  static const auto reference = nlohmann::json::parse(
      std::ifstream(THALWEG_SOURCE_DIR "/tests/support/descriptive_reference.json"));
  const nlohmann::json& value = reference.at(nlohmann::json::json_pointer(pointer));
  return value.is_array() ? value.get<std::vector<double>>() : std::vector{value.get<double>()};
}

}  // namespace thalweg
