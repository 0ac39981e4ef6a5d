#include "ml/postprocess/novelty_detector.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t max_reference_rows = 400;
// The threshold is 1.2 times the 99th percentile of the reference rows' nearest-neighbour
// distances. Distances are squared, and so is the margin.
constexpr double distance_quantile = 0.99, squared_distance_margin = 1.2 * 1.2;

std::vector<double> expand_row(const BasisExpansion& basis, const Matrix& features,
                               std::size_t row) {
  std::vector<double> values;
  for (std::size_t feature = 0; feature < basis.size(); ++feature) {
    const double x = features.columns[feature][row];
    for (const LinearTerm& term : basis[feature])
      values.push_back(std::isnan(x) ? missing_value : term.evaluate(x));
  }
  return values;
}

// Averages over the columns that are present in both rows. Returns NaN if there are none.
double compute_mean_squared_distance(const std::vector<double>& first,
                                     const std::vector<double>& second) {
  double sum_of_squares = 0, count = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double difference = first[i] - second[i];
    sum_of_squares += std::isnan(difference) ? 0 : difference * difference;
    count += !std::isnan(difference);
  }
  return stats::divide_or_nan(sum_of_squares, count);
}

}  // namespace

NoveltyDetector NoveltyDetector::fit(BasisExpansion basis, const Matrix& training_features) {
  auto reference_rows =
      map_to_vector(subsample(training_features.row_count, max_reference_rows),
                    [&](std::size_t row) { return expand_row(basis, training_features, row); });
  std::vector<double> nearest_distances(reference_rows.size(), missing_value);
  for (std::size_t i = 0; i < reference_rows.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double distance = compute_mean_squared_distance(reference_rows[i], reference_rows[j]);
      nearest_distances[i] = std::fmin(nearest_distances[i], distance);
      nearest_distances[j] = std::fmin(nearest_distances[j], distance);
    }
  }
  return {std::move(basis), std::move(reference_rows),
          squared_distance_margin * stats::compute_sample_quantile(
                                        stats::drop_missing(nearest_distances), distance_quantile)};
}

// Returns false if all of the row's values are missing, since that has its own flag.
bool NoveltyDetector::is_out_of_distribution(const Matrix& features, std::size_t row) const {
  const std::vector<double> expanded_row = expand_row(basis, features, row);
  return distance_threshold > 0 && !stats::drop_missing(expanded_row).empty() &&
         std::ranges::none_of(reference_rows, [&](const auto& reference_row) {
           return compute_mean_squared_distance(expanded_row, reference_row) <= distance_threshold;
         });
}

}  // namespace thalweg::ml
