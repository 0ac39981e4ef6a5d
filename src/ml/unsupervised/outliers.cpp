#include "ml/unsupervised/outliers.hpp"

#include <algorithm>
#include <map>

#include "base/subsample.hpp"
#include "ml/learners/support_vectors.hpp"

namespace thalweg::ml {
namespace {

// With few variables, scikit-learn's gamma of 1 / variable count makes the kernel so narrow that
// the boundary has holes containing ordinary samples.
constexpr double max_outlier_gamma = 0.1;

std::vector<double> get_point(const SampleMatrix& points, std::size_t i) {
  return map_to_vector(points, [&](const std::vector<double>& variable) { return variable[i]; });
}

// Returns each sample's dual coefficient. The solver divides weight arbitrarily among duplicate
// samples, so their weights are summed, then capped at the per-sample maximum of 1.
std::vector<double> compute_self_weights(const KernelMachine& machine,
                                         const SampleMatrix& samples) {
  std::map<std::vector<double>, double> weight_by_point;
  for (std::size_t i = 0; i < machine.coefficients.size(); ++i)
    weight_by_point[get_point(machine.support_vectors, i)] += machine.coefficients[i];
  return map_to_vector(make_indices(samples[0].size()), [&](std::size_t i) {
    const auto match = weight_by_point.find(get_point(samples, i));
    return match == weight_by_point.end() ? 0 : std::min(match->second, 1.0);
  });
}

}  // namespace

Outliers Outliers::detect(const SampleMatrix& samples, double fraction, Random random) {
  if (samples.empty() || samples[0].size() < min_sample_count) return {};
  const std::size_t sample_count = samples[0].size();
  Outliers outliers{.gamma = std::min(1.0 / samples.size(), max_outlier_gamma)};
  const SampleMatrix fitted_samples =
      gather_samples(samples, subsample(sample_count, max_fitted_samples, random));
  const KernelMachine machine =
      fit_one_class_svm(Matrix::from_columns(fitted_samples), {outliers.gamma}, fraction);
  outliers.decision_values = machine.predict(Matrix::from_columns(samples));
  outliers.scores = compute_self_weights(machine, samples);
  for (std::size_t i = 0; i < sample_count; ++i) outliers.scores[i] -= outliers.decision_values[i];
  outliers.flagged = make_indices(sample_count);
  std::ranges::stable_sort(outliers.flagged, std::greater{},
                           [&](std::size_t i) { return outliers.scores[i]; });
  // Samples with equal scores are either all flagged or all unflagged.
  const double threshold =
      outliers.scores[outliers.flagged[static_cast<std::size_t>(fraction * sample_count + 1e-9)]];
  std::erase_if(outliers.flagged, [&](std::size_t i) { return outliers.scores[i] <= threshold; });
  return outliers;
}

}  // namespace thalweg::ml
