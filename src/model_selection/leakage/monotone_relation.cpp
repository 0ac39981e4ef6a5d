#include "model_selection/leakage/monotone_relation.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

// An argument and the function's value.
using GraphPoint = std::pair<double, double>;

// Noise would reverse about half of the steps between close targets, so 20 ordered steps are
// significant.
constexpr std::size_t min_close_step_count = 20, close_steps_per_violation = 15;
constexpr std::size_t threshold_margin_rows = 10, rows_per_threshold_violation = 200;
constexpr std::size_t min_distinct_target_count = 5;
constexpr double close_iqr_fraction = 0.25;

// Returns about how many of the sorted `points` must be removed to leave a monotone function.
std::size_t count_monotonicity_violations(std::span<const GraphPoint> points) {
  std::size_t ambiguous_count = 0, rise_count = 0, fall_count = 0;
  std::span<const GraphPoint> previous;
  const auto has_same_argument = [](GraphPoint a, GraphPoint b) { return a.first == b.first; };
  for (const auto group : points | std::views::chunk_by(has_same_argument)) {
    const std::span<const GraphPoint> mode =
        std::ranges::max(group | std::views::chunk_by(std::equal_to()), {}, std::ranges::size);
    ambiguous_count += group.size() - mode.size();
    if (!previous.empty() && mode[0].second != previous[0].second) {
      (mode[0].second > previous[0].second ? rise_count : fall_count) +=
          std::min(mode.size(), previous.size());
    }
    previous = mode;
  }
  return ambiguous_count + std::min(rise_count, fall_count);
}

// Whether the targets around `index` are about as dense as the adjacent ones. Two stations with
// disjoint ranges also separate perfectly, but at a minimum of the density.
bool is_in_dense_region(std::span<const double> targets, std::size_t index, double max_distance,
                        double resolution) {
  if (index < threshold_margin_rows || index + threshold_margin_rows > targets.size()) return false;
  const std::size_t first = index - threshold_margin_rows, last = index + threshold_margin_rows - 1;
  const std::size_t width = last - first;
  const auto get_span = [&](std::size_t begin, std::size_t end) {
    return end > begin ? (targets[end] - targets[begin]) * width / (end - begin) : 0;
  };
  const double adjacent_span = std::max(get_span(first - std::min(first, width), first),
                                        get_span(last, std::min(last + width, targets.size() - 1)));
  return get_span(first, last) <= 2 * std::min(max_distance, adjacent_span) + resolution;
}

}  // namespace

bool has_monotone_relation(std::span<const double> feature, std::span<const double> target) {
  std::vector<GraphPoint> by_target, by_feature;
  for (std::size_t row = 0; row < target.size(); ++row) {
    if (std::isnan(feature[row] + target[row])) continue;
    by_target.emplace_back(target[row], feature[row]);
    by_feature.emplace_back(feature[row], target[row]);
  }
  std::ranges::sort(by_target);
  std::ranges::sort(by_feature);
  const std::size_t violation_count =
      std::min(count_monotonicity_violations(by_target), count_monotonicity_violations(by_feature));
  if (violation_count * close_steps_per_violation >= by_target.size()) return false;

  const std::vector<double> targets = map_to_vector(by_target, &GraphPoint::first);
  std::vector<double> spacings;
  std::vector<std::size_t> steps;  // The indices at which both the target and the feature change.
  for (std::size_t i = 1; i < targets.size(); ++i) {
    if (targets[i] == targets[i - 1]) continue;
    spacings.push_back(targets[i] - targets[i - 1]);
    if (by_target[i].second != by_target[i - 1].second) steps.push_back(i);
  }
  if (spacings.size() + 1 < min_distinct_target_count) return false;
  const double resolution = 1.01 * std::ranges::min(spacings);
  const double max_distance =
      std::max(resolution, close_iqr_fraction * (stats::compute_sample_quantile(targets, 0.75) -
                                                 stats::compute_sample_quantile(targets, 0.25)));
  const std::size_t close_step_count = std::ranges::count_if(
      steps, [&](std::size_t i) { return targets[i] - targets[i - 1] <= max_distance; });
  if (close_step_count >= min_close_step_count)
    return violation_count * close_steps_per_violation <= close_step_count - min_close_step_count;
  // A step function has too few steps for that test, so require one step to lie in a dense region.
  return violation_count * rows_per_threshold_violation <= targets.size() &&
         std::ranges::any_of(steps, [&](std::size_t i) {
           return is_in_dense_region(targets, i, max_distance, resolution);
         });
}

}  // namespace thalweg::model_selection
