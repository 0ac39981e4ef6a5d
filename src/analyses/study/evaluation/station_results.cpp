#include "analyses/study/evaluation/station_results.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

std::map<std::string_view, double> get_baseline_errors(const Analysis& analysis,
                                                       std::string_view partition) {
  std::map<std::string_view, double> errors;
  const Skill* skill = find_naive_skill(analysis, partition);
  if (skill == nullptr) return errors;
  for (const StationScores& station : analysis.trials[skill->trial].stations) {
    if (const double error =
            ml::get_score_value(station.scores, partition, get_error_metric(analysis).name);
        error > 0)
      errors[station.station] = error;
  }
  return errors;
}

}  // namespace

std::vector<StationResult> compute_station_results(const Analysis& analysis,
                                                   std::string_view partition) {
  const std::map<std::string_view, double> baseline = get_baseline_errors(analysis, partition);
  std::vector<StationResult> results;
  for (const auto& [station, sample_count, scores] : get_best_trial(analysis).stations) {
    const double error = ml::get_score_value(scores, partition, get_error_metric(analysis).name);
    if (std::isnan(error)) continue;
    results.push_back(
        {station, sample_count, error, ml::get_score_value(scores, partition, "mae"),
         ml::get_score_value(scores, partition, "pbias"),
         sample_count < min_samples_for_nse ? missing_value
                                            : ml::get_score_value(scores, partition, "nse"),
         baseline.contains(station) ? 1 - error / baseline.at(station) : missing_value});
  }
  if (results.size() < 2) return {};
  std::ranges::stable_sort(results, {}, [](const StationResult& result) {
    return std::tuple(std::fmin(result.nse, HUGE_VAL), std::fmin(result.skill, HUGE_VAL));
  });
  return results;
}

StationSummary summarize_stations(const std::vector<StationResult>& stations) {
  const std::vector<double> nse = stats::drop_missing(map_to_vector(stations, &StationResult::nse));
  return {.station_count = stations.size(),
          .better_count = static_cast<std::size_t>(std::ranges::count_if(
              stations, [](const StationResult& station) { return station.skill > 0; })),
          .nse_count = nse.size(),
          .negative_nse_count = static_cast<std::size_t>(
              std::ranges::count_if(nse, [](double value) { return value < 0; })),
          .median_mae = stats::compute_sample_quantile(
              stats::drop_missing(map_to_vector(stations, &StationResult::mae)), 0.5),
          .median_nse = stats::compute_sample_quantile(nse, 0.5)};
}

}  // namespace thalweg::study
