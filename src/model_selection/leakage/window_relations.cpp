#include "model_selection/leakage/window_relations.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::size_t min_fitted_count = 20, min_comparison_count = 12, max_fitted_candidates = 32;
constexpr std::size_t min_distinct_count = 10;
constexpr double max_order_distance = 0.1, inlier_fraction = 0.85, max_error_iqr_fraction = 0.025;
// In a smooth series every formula resembles the target, so a match must be much closer than that.
constexpr double max_error_ratio_to_target = 0.25;

// Returns the `inlier_fraction` quantile of the absolute residuals of a trimmed least-squares line
// of `y` on `x`, or infinity if there are too few complete rows.
double compute_line_error(std::span<const double> x, std::span<const double> y) {
  const auto rows = filter_to_vector(make_indices(x.size()),
                                     [&](std::size_t i) { return std::isfinite(x[i] + y[i]); });
  if (rows.size() < min_fitted_count) return HUGE_VAL;
  std::vector<std::uint32_t> inliers = rows;
  double error = HUGE_VAL;
  for (int iteration = 0; iteration < 3; ++iteration) {
    const stats::Moments x_moments = stats::Moments::compute(gather(x, inliers)),
                         y_moments = stats::Moments::compute(gather(y, inliers));
    double covariance = 0;
    for (const std::size_t i : inliers)
      covariance += (x[i] - x_moments.mean) * (y[i] - y_moments.mean);
    const double slope =
        x_moments.sum_squared_deviations > 0 ? covariance / x_moments.sum_squared_deviations : 0;
    const auto get_residual = [&](std::size_t i) {
      return std::abs(y[i] - y_moments.mean - slope * (x[i] - x_moments.mean));
    };
    error = stats::compute_sample_quantile(map_to_vector(rows, get_residual), inlier_fraction);
    inliers = filter_to_vector(rows, [&](std::size_t i) { return !(get_residual(i) > error); });
  }
  return error;
}

// Returns the error attributable to the rounding of `feature`, or 0 if it is mostly constant.
double compute_rounding_tolerance(std::span<const double> feature) {
  std::vector<double> values = stats::drop_missing(feature);
  std::ranges::sort(values);
  const double iqr =
      stats::compute_sample_quantile(values, 0.75) - stats::compute_sample_quantile(values, 0.25);
  double resolution = iqr / 2;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) resolution = std::min(resolution, values[i] - values[i - 1]);
  }
  return max_error_iqr_fraction * iqr + resolution / 2;
}

// Whether `inlier_fraction` of the complete rows differ by at most `max_error`, with no scaling.
bool are_mostly_equal(std::span<const double> x, std::span<const double> y, double max_error) {
  std::size_t compared_count = 0, equal_count = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    compared_count += !std::isnan(x[i] + y[i]);
    equal_count += std::abs(x[i] - y[i]) <= max_error + 1e-9 * std::abs(x[i]);
  }
  return equal_count >= inlier_fraction * compared_count;
}

// Returns `values`, with NaN wherever `mask` is NaN.
std::vector<double> mask_missing(std::span<const double> values, std::span<const double> mask) {
  return map_to_vector(make_indices(values.size()), [&](std::size_t i) {
    return std::isnan(mask[i]) ? missing_value : values[i];
  });
}

}  // namespace

WindowRelationFinder::OrderSignature::OrderSignature(std::span<const double> values) {
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    rises[i] = values[i + 1] > values[i];
    falls[i] = values[i + 1] < values[i];
  }
}

double WindowRelationFinder::OrderSignature::compute_distance(const OrderSignature& other) const {
  const std::size_t concordant = ((rises & other.rises) | (falls & other.falls)).count(),
                    discordant = ((rises & other.falls) | (falls & other.rises)).count();
  if (concordant + discordant < min_comparison_count) return 1;
  return static_cast<double>(std::min(concordant, discordant)) / (concordant + discordant);
}

WindowRelationFinder::WindowRelationFinder(const TargetSeries& series) {
  const std::span<const TargetSeries::Point> points = series.get_points();
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (!std::isnan(points[index].value)) sample_.push_back(index);
  }
  Random(0).shuffle(sample_);
  truncate_to(sample_, max_sample_size);
  targets_ = map_to_vector(sample_, [&](std::size_t index) { return points[index].value; });
  for (const WindowFormula& formula : get_window_formulas()) {
    std::vector<double> values =
        map_to_vector(sample_, [&](std::size_t index) { return formula.evaluate(series, index); });
    const OrderSignature signature(values);
    candidates_.push_back({&formula, std::move(values), signature});
  }
}

std::vector<const WindowRelationFinder::FormulaCandidate*>
WindowRelationFinder::find_nearest_candidates(std::span<const double> feature) const {
  const OrderSignature signature(feature);
  std::vector<std::pair<double, const FormulaCandidate*>> by_distance;
  for (const FormulaCandidate& candidate : candidates_) {
    const double distance = signature.compute_distance(candidate.signature);
    if (distance <= max_order_distance) by_distance.emplace_back(distance, &candidate);
  }
  std::ranges::sort(by_distance);
  truncate_to(by_distance, max_fitted_candidates);
  return map_to_vector(by_distance, [](const auto& entry) { return entry.second; });
}

const WindowFormula* WindowRelationFinder::find_formula(std::span<const double> feature) const {
  const FormulaCandidate* best = nullptr;
  double best_error = HUGE_VAL;
  for (const FormulaCandidate* candidate : find_nearest_candidates(feature)) {
    const double error = compute_line_error(candidate->values, feature);
    if (error >= best_error) continue;
    best = candidate;
    best_error = error;
  }
  if (best == nullptr) return nullptr;
  const std::vector<double> compared = mask_missing(feature, best->values);
  const double max_error = compute_rounding_tolerance(compared);
  if (best_error >= max_error ||
      best_error >= max_error_ratio_to_target * compute_line_error(targets_, compared))
    return nullptr;
  // An upstream sensor also leads the target, but its values are not exactly equal.
  if (best->formula->is_shift)
    return are_mostly_equal(best->values, compared, 0) ? best->formula : nullptr;
  // A line fits a few distinct values by chance, as it does month numbers and three monthly means.
  const bool is_varied = get_unique_values(stats::drop_missing(compared), std::identity()).size() >=
                         min_distinct_count;
  return is_varied || are_mostly_equal(best->values, compared, max_error) ? best->formula : nullptr;
}

}  // namespace thalweg::model_selection
