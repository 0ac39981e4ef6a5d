#include "pipeline/model_shap.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "ml/explain/predictor_shap.hpp"
#include "pipeline/shap_output_scale.hpp"

namespace thalweg::pipeline {
namespace {

// The imputation error factor divides a row's logits. The change is divided equally among the row's
// imputed features. A feature's own contributions are at index `feature * feature_stride`.
std::vector<ml::Explanation> apply_temperatures(std::vector<ml::Explanation> explanations,
                                                const Matrix& transformed,
                                                const ml::ImputedRows& imputed,
                                                std::size_t feature_stride) {
  for (std::size_t row = 0; explanations.size() > 1 && row < transformed.row_count; ++row) {
    if (imputed.get_error_factor(row) == 1) continue;
    const auto imputed_features =
        filter_to_vector(make_indices(transformed.columns.size()), [&](std::size_t feature) {
          return std::isnan(transformed.columns[feature][row]) &&
                 !std::isnan(imputed.matrix.columns[feature][row]);
        });
    for (ml::Explanation& explanation : explanations) {
      double logit = explanation.base_value;
      for (const std::vector<double>& values : explanation.contributions) logit += values[row];
      const double change = logit / imputed.get_error_factor(row) - logit;
      for (const std::size_t feature : imputed_features)
        explanation.contributions[feature * feature_stride][row] +=
            change / imputed_features.size();
    }
  }
  return explanations;
}

}  // namespace

std::vector<ml::Explanation> explain(const Model& model, const Matrix& transformed,
                                     std::span<const double> times) {
  const ml::ImputedRows imputed = model.impute(transformed, times);
  std::vector<ml::Explanation> raw =
      ml::compute_shap(model.predictor, imputed.matrix, Matrix::from_columns(model.background));
  return apply_temperatures(transform_shap_to_output_scale(std::move(raw), model, imputed.matrix),
                            transformed, imputed, 1);
}

std::vector<ml::Explanation> explain_interactions(const Model& model, const Matrix& transformed,
                                                  std::span<const double> times) {
  if (ml::get_interaction_support(model.predictor) == ml::InteractionSupport::none) {
    throw_input_error(
        "This {} model is not a sum of trees, so it has no interaction values. Leave out "
        "--interactions.",
        model.learner);
  }
  const ml::ImputedRows imputed = model.impute(transformed, times);
  std::vector<ml::Explanation> raw = ml::compute_shap_interactions(model.predictor, imputed.matrix);
  return apply_temperatures(transform_shap_to_output_scale(std::move(raw), model, imputed.matrix),
                            transformed, imputed, transformed.columns.size() + 1);
}

}  // namespace thalweg::pipeline
