#include "model_selection/offset_feature.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

// Returns a least-squares term that is 0 for a missing value. A negative slope is clamped to 0.
ml::LinearTerm fit_offset_term(std::span<const double> offset_values, const ml::TrainingSet& data) {
  const auto rows = filter_to_vector(make_indices(data.row_count()),
                                     [&](RowIndex row) { return !std::isnan(offset_values[row]); });
  std::vector<double> x = gather(offset_values, rows);
  const std::vector<double> y = gather(data.target, rows);
  if (x.empty() || (data.is_log && !(std::ranges::max(x) > 0))) return {};
  ml::LinearTerm term{.min_value = data.is_log ? stats::compute_half_min_positive(x)
                                               : -features::max_feature_magnitude,
                      .max_value = features::max_feature_magnitude,
                      .is_log = data.is_log};
  if (data.is_log) x = stats::log_transform(x);
  const stats::Moments x_moments = stats::Moments::compute(x);
  term.offset = x_moments.mean;
  term.slope = std::fmax(
      stats::compute_correlation(x, y) *
          std::sqrt(stats::divide_or_nan(stats::Moments::compute(y).sum_squared_deviations,
                                         x_moments.sum_squared_deviations)),
      0);
  return term;
}

}  // namespace

ml::Predictor fit_with_offset(const ml::Learner& learner, const ml::TrainingSet& data,
                              std::optional<std::size_t> offset_feature, Random random) {
  const ml::LearnerTraits traits = learner.get_traits();
  if (!offset_feature || !traits.uses_offset) return learner.fit(data, random);
  const std::span<const double> last_values = data.features[*offset_feature]->values();
  std::vector<ml::LinearTerm> terms(data.features.size());
  const ml::LinearTerm& offset_term = terms[*offset_feature] = fit_offset_term(last_values, data);
  const std::vector<double> residuals = map_to_vector(
      make_indices(data.row_count()),
      [&](RowIndex row) { return data.target[row] - offset_term.evaluate(last_values[row]); });
  const std::vector<ml::CensoredTarget> censored =
      map_to_vector(data.censored, [&](ml::CensoredTarget bounds) {
        const double offset = offset_term.evaluate(last_values[bounds.row]);
        return ml::CensoredTarget{bounds.row, bounds.low - offset, bounds.high - offset};
      });
  ml::TrainingSet residual_data = data;
  residual_data.target = residuals;
  residual_data.censored = censored;
  ml::Blend blend = learner.fit(residual_data, random).to_blend(traits.name);
  blend.members.push_back({.name = "last known value", .weight = 1, .linear = {{{0, terms}}}});
  return blend;
}

}  // namespace thalweg::model_selection
