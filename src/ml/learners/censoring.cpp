#include "ml/learners/censoring.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ml/learners/basis_expansion.hpp"
#include "ml/learners/ridge.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

constexpr int max_tobit_iterations = 40;
constexpr double tobit_tolerance = 1e-3;

double compute_normal_pdf(double z) {
  return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}
double compute_normal_survival(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

}  // namespace

TruncatedMoments compute_truncated_normal_moments(const CensoredTarget& bounds, double mean,
                                                  double stddev) {
  constexpr double max_z = 30;  // The density underflows beyond this z-score.
  // The survival function is accurate only in the upper tail, so mirror an interval below the mean.
  const double sign = bounds.low + bounds.high < 2 * mean ? -1 : 1;
  const auto standardize = [&](double bound) {
    return std::clamp(sign * (bound - mean) / stddev, -max_z, max_z);
  };
  const double lower_z = standardize(sign > 0 ? bounds.low : bounds.high),
               upper_z = standardize(sign > 0 ? bounds.high : bounds.low);
  const double probability = compute_normal_survival(lower_z) - compute_normal_survival(upper_z);
  if (!(probability > 0)) return {std::clamp(mean, bounds.low, bounds.high), 0};
  const double first_moment =
      (compute_normal_pdf(lower_z) - compute_normal_pdf(upper_z)) / probability;
  const double second_moment =
      1 +
      (lower_z * compute_normal_pdf(lower_z) - upper_z * compute_normal_pdf(upper_z)) / probability;
  return {std::clamp(mean + sign * stddev * first_moment, bounds.low, bounds.high),
          stddev * stddev * std::max(second_moment - first_moment * first_moment, 0.0)};
}

ImputedTarget impute_censored_target(const TrainingSet& data) {
  const auto design = expand_basis(make_standardized_basis(data, 0), data.matrix());
  ImputedTarget imputed{{data.target.begin(), data.target.end()}, 0};
  double censored_variance = 0, mean_change = HUGE_VAL;
  for (int iteration = 0;
       iteration < max_tobit_iterations && mean_change > tobit_tolerance * imputed.noise_stddev;
       ++iteration) {
    data.throw_if_cancelled();
    const std::vector<double> fitted =
        fit_ridge(design, imputed.target, data.weights, {}).predict(design);
    double sum_squares = censored_variance;
    for (RowIndex row = 0; row < data.row_count(); ++row)
      sum_squares += data.weight(row) * std::pow(imputed.target[row] - fitted[row], 2);
    imputed.noise_stddev = std::sqrt(std::max(sum_squares / data.compute_total_weight(), 1e-200));
    censored_variance = mean_change = 0;
    for (const CensoredTarget& bounds : data.censored) {
      const auto [mean, variance] =
          compute_truncated_normal_moments(bounds, fitted[bounds.row], imputed.noise_stddev);
      censored_variance += data.weight(bounds.row) * variance;
      mean_change +=
          std::abs(std::exchange(imputed.target[bounds.row], mean) - mean) / data.censored.size();
    }
  }
  return imputed;
}

}  // namespace thalweg::ml
