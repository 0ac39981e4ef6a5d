#include "stats/summary_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/statistics.hpp"

namespace thalweg::stats {
namespace {

void add_moments(SummaryStatistics& statistics, const KaplanMeier& curve) {
  const double floor_probability = curve.probability_below_floor,
               censoring_floor = floor_probability > 0 ? curve.censoring_floor : 0;
  const auto compute_expectation = [&](auto function) {
    double sum = 0, previous = floor_probability;
    for (const auto& [value, probability] : curve.steps)
      sum += function(value) * (probability - std::exchange(previous, probability));
    return sum;
  };
  statistics.mean_lower_bound = compute_expectation([](double value) { return value; });
  const double mean = statistics.mean =
      statistics.mean_lower_bound + floor_probability * censoring_floor;
  const auto squared_deviation = [&](double value) { return (value - mean) * (value - mean); };
  const double variance = compute_expectation(squared_deviation) +
                          floor_probability * squared_deviation(censoring_floor),
               count = statistics.count;
  if (!curve.steps.empty()) statistics.stddev = std::sqrt(variance * count / (count - 1));
}

void add_kaplan_meier_statistics(SummaryStatistics& statistics, const KaplanMeier& curve) {
  statistics.minimum = curve.get_quantile(0);
  statistics.lower_quartile = curve.get_quantile(0.25);
  statistics.median = curve.get_quantile(0.5);
  statistics.upper_quartile = curve.get_quantile(0.75);
  statistics.maximum = curve.get_quantile(1);
  add_moments(statistics, curve);
}

void add_uncensored_statistics(SummaryStatistics& statistics, const std::vector<double>& values) {
  const auto get_quantile = [&](double probability) {
    return Measurement::exactly(compute_sample_quantile(values, probability));
  };
  statistics.minimum = get_quantile(0);
  statistics.lower_quartile = get_quantile(0.25);
  statistics.median = get_quantile(0.5);
  statistics.upper_quartile = get_quantile(0.75);
  statistics.maximum = get_quantile(1);
  const Moments moments = Moments::compute(values);
  statistics.mean = statistics.mean_lower_bound = moments.mean;
  if (values.size() > 1)
    statistics.stddev = std::sqrt(moments.sum_squared_deviations / (values.size() - 1));
}

// Substitutes `value` for each over-range result, or the result's limit if that is higher.
SummaryStatistics summarize_with_over_range_value(double value,
                                                  std::span<const Measurement> results) {
  SummaryStatistics statistics;
  std::vector<double> detected, limits;
  for (const Measurement result : results) {
    statistics.over_range_count += result.is_above_limit();
    if (result.is_detected())
      detected.push_back(result.low);
    else if (result.is_above_limit())
      detected.push_back(std::max(result.low, value));
    else if (result.is_censored())
      limits.push_back(result.high);
  }
  statistics.non_detect_count = limits.size();
  statistics.count = detected.size() + limits.size();
  statistics.missing_count = results.size() - statistics.count;
  if (limits.empty()) {
    add_uncensored_statistics(statistics, detected);
  } else {
    add_kaplan_meier_statistics(statistics, {std::move(detected), std::move(limits)});
  }
  return statistics;
}

}  // namespace

KaplanMeier::KaplanMeier(std::vector<double> detected, std::vector<double> limits) {
  std::ranges::sort(detected);
  std::ranges::sort(limits);
  double probability = 1;
  for (auto end = detected.end(); end != detected.begin();) {
    const double value = *(end - 1);
    const auto first = std::lower_bound(detected.begin(), end, value);
    while (!limits.empty() && limits.back() > value) limits.pop_back();
    steps.push_back({value, probability});
    probability *= 1 - static_cast<double>(end - first) / (end - detected.begin() + limits.size());
    end = first;
  }
  std::ranges::reverse(steps);
  if (limits.empty()) return;
  censoring_floor = limits.back();
  probability_below_floor = probability;
}

Measurement KaplanMeier::get_quantile(double probability) const {
  constexpr double epsilon = 1e-10;
  if (probability_below_floor > 0 && probability_below_floor >= probability - epsilon)
    return Measurement::below(censoring_floor);
  const auto step =
      std::ranges::lower_bound(steps, probability - epsilon, {}, &Step::cumulative_probability);
  return step == steps.end() ? Measurement{} : Measurement::exactly(step->value);
}

// A quantile that depends on the values of the over-range results is only a lower bound.
SummaryStatistics SummaryStatistics::compute(std::span<const Measurement> results) {
  constexpr double extreme_value = 1e100;
  SummaryStatistics statistics = summarize_with_over_range_value(-extreme_value, results);
  if (statistics.over_range_count == 0) return statistics;
  const SummaryStatistics upper_bounds = summarize_with_over_range_value(extreme_value, results);
  for (const auto statistic :
       {&SummaryStatistics::minimum, &SummaryStatistics::lower_quartile, &SummaryStatistics::median,
        &SummaryStatistics::upper_quartile, &SummaryStatistics::maximum}) {
    if ((upper_bounds.*statistic).high > (statistics.*statistic).high)
      (statistics.*statistic).high = HUGE_VAL;
  }
  return statistics;
}

}  // namespace thalweg::stats
