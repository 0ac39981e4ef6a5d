#include "pipeline/importance.hpp"

#include "base/parallel.hpp"

namespace thalweg::pipeline {

std::vector<double> compute_gain_importances(const Model& model) {
  return model.predictor.compute_gain_importances(model.features.size());
}

std::vector<double> compute_permutation_importances(
    const Model& model, const Matrix& rows,
    const std::function<double(const ml::PredictionBatch&)>& compute_error, Random random) {
  constexpr int shuffle_count = 3;
  const double baseline_error = compute_error(model.predict(rows));
  std::vector<double> error_increases(rows.columns.size());
  parallel_for(error_increases.size(), [&](std::size_t feature) {
    Random stream = random.derive_stream(feature);
    std::vector<double> values(rows.columns[feature], rows.columns[feature] + rows.row_count);
    Matrix permuted = rows;
    permuted.columns[feature] = values.data();
    for (int shuffle = 0; shuffle < shuffle_count; ++shuffle) {
      stream.shuffle(values);
      error_increases[feature] +=
          (compute_error(model.predict(permuted)) - baseline_error) / shuffle_count;
    }
  });
  return error_increases;
}

}  // namespace thalweg::pipeline
