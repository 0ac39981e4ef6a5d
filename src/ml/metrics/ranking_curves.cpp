#include "ml/metrics/ranking_curves.hpp"

#include <algorithm>
#include <cmath>

#include "base/downsample.hpp"
#include "base/sequence.hpp"

namespace thalweg::ml {
namespace {

using Step = Ranking::CumulativeCounts;

double count_samples_through(Step step) { return step.member_count + step.non_member_count; }

// Downsamples by running score, whose extremes are also the accuracy profile's farthest points from
// the diagonal.
std::vector<Step> downsample_steps(const Ranking& ranking, std::size_t max_count) {
  const std::vector<Step>& steps = ranking.steps();
  if (steps.back().member_count == 0 || steps.back().non_member_count == 0) return {};
  const std::vector<std::size_t> kept = downsample(
      map_to_vector(steps, [&](Step step) { return ranking.compute_running_score(step); }),
      max_count);
  return gather(steps, kept);
}

double interpolate_member_count(const std::vector<Step>& steps, double sample_count) {
  const auto after = std::ranges::lower_bound(steps.begin() + 1, steps.end() - 1, sample_count, {},
                                              count_samples_through);
  const Step before = *(after - 1);
  return std::lerp(before.member_count, after->member_count,
                   (sample_count - count_samples_through(before)) /
                       (count_samples_through(*after) - count_samples_through(before)));
}

}  // namespace

Polyline compute_accuracy_profile(const Ranking& ranking, std::size_t max_count) {
  const std::vector<Step> steps = downsample_steps(ranking, max_count);
  const Step last = ranking.steps().back();
  return {map_to_vector(
              steps,
              [&](Step step) { return count_samples_through(step) / count_samples_through(last); }),
          map_to_vector(steps, [&](Step step) { return step.member_count / last.member_count; })};
}

Polyline compute_running_scores(const Ranking& ranking, std::size_t max_count) {
  const std::vector<Step> steps = downsample_steps(ranking, max_count);
  return {map_to_vector(steps, count_samples_through),
          map_to_vector(steps, [&](Step step) { return ranking.compute_running_score(step); })};
}

std::vector<double> compute_barcode(const Ranking& ranking, std::size_t max_count) {
  const std::vector<Step>& steps = ranking.steps();
  const double sample_count = count_samples_through(steps.back());
  const std::size_t bar_count = std::min(static_cast<std::size_t>(sample_count), max_count);
  return map_to_vector(make_indices(bar_count), [&](std::size_t bar) {
    const double width = sample_count / bar_count;
    return (interpolate_member_count(steps, (bar + 1) * width) -
            interpolate_member_count(steps, bar * width)) /
           width;
  });
}

}  // namespace thalweg::ml
