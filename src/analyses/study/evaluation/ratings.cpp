#include "analyses/study/evaluation/ratings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analyses/study/result_queries.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

constexpr std::array rating_labels{"very good", "good", "satisfactory", "unsatisfactory"};

std::vector<double> get_pbias_limits(std::string_view determinand) {
  constexpr std::array nutrients{"TN",  "DTN", "DIN", "TKN", "organic nitrogen",
                                 "NO3", "NO2", "NOx", "NH4", "TP",
                                 "DTP", "PO4"};
  if (determinand == "flow") return {10, 15, 25};
  if (determinand == "SS" || determinand == "SSC") return {15, 30, 55};
  if (std::ranges::contains(nutrients, determinand)) return {25, 40, 70};
  return {};
}

}  // namespace

bool do_ratings_apply(const Analysis& analysis) {
  constexpr double seconds_per_day = 86'400, min_step_days = 25, max_step_days = 36;
  const std::string_view partition = get_primary_partition(analysis);
  if (has_classes(analysis) || partition == "train" ||
      get_pbias_limits(analysis.target.determinand).empty())
    return false;
  const std::vector<Sample> samples = get_partition_samples(analysis, partition);
  std::vector<double> steps;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (samples[i].station != samples.front().station) return false;
    steps.push_back((samples[i].time - samples[i - 1].time) / seconds_per_day);
  }
  const double median_step = stats::compute_sample_quantile(stats::drop_missing(steps), 0.5);
  return median_step >= min_step_days && median_step <= max_step_days;
}

std::string rate_nse(double nse) {
  constexpr std::array limits{0.75, 0.65, 0.5};
  if (!std::isfinite(nse)) return {};
  return rating_labels.at(
      std::ranges::count_if(limits, [&](double limit) { return nse <= limit; }));
}

std::string rate_pbias(double pbias, std::string_view determinand) {
  const std::vector<double> limits = get_pbias_limits(determinand);
  if (limits.empty() || !std::isfinite(pbias)) return {};
  return rating_labels.at(
      std::ranges::count_if(limits, [&](double limit) { return std::abs(pbias) >= limit; }));
}

// A target with a negative mean has a negative CVRMSE, which is meaningless.
bool meets_acceptance_criteria(double r2, double cvrmse) {
  return r2 > 0.8 && cvrmse >= 0 && cvrmse < 30;
}

Ratings rate_trial(const Analysis& analysis, const Trial& trial) {
  const auto get_score = [&](const char* metric) {
    return get_primary_score(analysis, trial, metric);
  };
  const bool is_acceptable = meets_acceptance_criteria(get_score("nse"), get_score("cvrmse"));
  if (!do_ratings_apply(analysis)) return {.meets_acceptance_criteria = is_acceptable};
  return {rate_nse(get_score("nse")), rate_pbias(get_score("pbias"), analysis.target.determinand),
          is_acceptable};
}

}  // namespace thalweg::study
