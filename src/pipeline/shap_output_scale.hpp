#pragma once

#include <vector>

#include "pipeline/model_shap.hpp"

namespace thalweg::pipeline {

// Returns the explanations `raw` mapped through the model's postprocessor, so that they sum to the
// final prediction (log-odds for classification).
std::vector<ml::Explanation> transform_shap_to_output_scale(std::vector<ml::Explanation> raw,
                                                            const Model& model, const Matrix& rows);

}  // namespace thalweg::pipeline
