#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/measurement.hpp"
#include "base/names/option.hpp"

namespace thalweg::features {

// The preprocessing that the user requests before training.
struct PreprocessingOptions {
  std::string impute = "none", encode = "native", scale = "none", transform = "none";
};

std::vector<Option> get_options(PreprocessingOptions& options);

// One feature's imputation and scaling, fitted on training values.
struct ImputerScaler {
  double fill_value = missing_value;  // Replaces a missing value.
  double offset = 0, scale = 1;

  // A categorical feature is imputed with its mode, and is scaled only under label encoding.
  static ImputerScaler fit(std::span<const double> values, bool is_category,
                           const PreprocessingOptions& options);

  std::vector<double> transform(std::vector<double> values) const;
};

}  // namespace thalweg::features
