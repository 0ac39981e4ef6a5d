#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/preprocess/feature_encoder.hpp"

namespace thalweg::features {

// One variable's value for each sample. A censored result holds its substitute value.
struct VariableValues {
  std::string name, unit;
  std::vector<double> values;
  std::vector<bool> is_censored;  // One for each value.

  static VariableValues from_column(const table::Column& column, const FeatureEncoder& encoder,
                                    std::span<const RowIndex> rows);
};

}  // namespace thalweg::features
