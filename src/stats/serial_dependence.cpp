#include "stats/serial_dependence.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::stats {
namespace {

// Two variables with a mean of zero, at consecutive samples.
struct PairedSeries {
  std::vector<double> scores, memberships;
};

double sum_lagged_products(std::span<const double> values, std::size_t lag) {
  return std::inner_product(values.begin() + lag, values.end(), values.begin(), 0.0);
}

// Returns Bartlett's factor over the pairs within each of `all_series`, for lags up to half the
// series' length. Beyond lag 32, lags are sampled at logarithmic spacing and weighted by that
// spacing.
double compute_bartlett_factor(std::span<const PairedSeries> all_series) {
  double variance = 0, independent_variance = 0;
  for (std::size_t lag = 0, step = 1;; lag += step) {
    step = 1 + lag / 32;
    double score_sum = 0, membership_sum = 0, pair_count = 0;
    for (const auto& [scores, memberships] : all_series) {
      if (2 * lag > scores.size()) continue;
      score_sum += sum_lagged_products(scores, lag);
      membership_sum += sum_lagged_products(memberships, lag);
      pair_count += scores.size() - lag;
    }
    if (pair_count == 0) break;
    const double term = score_sum * membership_sum / pair_count;
    if (lag == 0) independent_variance = term;
    variance += lag == 0 ? term : 2 * step * term;
  }
  return independent_variance > 0 ? variance / independent_variance : 1;
}

// Returns the sign of each score relative to its group's median, centred within the group.
std::vector<double> compute_median_signs(std::span<const double> scores,
                                         const std::vector<bool>& groups) {
  std::vector<double> signs(scores.size());
  for (const bool group : {false, true}) {
    const auto rows = filter_to_vector(make_indices(scores.size()),
                                       [&](std::size_t i) { return groups[i] == group; });
    const double median = compute_sample_quantile(gather(scores, rows), 0.5);
    for (const std::size_t i : rows) signs[i] = (scores[i] > median) - (scores[i] < median);
    const double mean = Moments::compute(gather(signs, rows)).mean;
    for (const std::size_t i : rows) signs[i] -= mean;
  }
  return signs;
}

}  // namespace

double estimate_variance_inflation(std::span<const double> scores,
                                   const std::vector<bool>& is_member,
                                   std::span<const std::size_t> stations) {
  if (scores.empty()) return 1;
  std::map<std::size_t, std::vector<std::size_t>> station_rows;
  for (std::size_t i = 0; i < scores.size(); ++i) station_rows[stations[i]].push_back(i);
  // If the members are whole stations, the tested difference would itself look like dependence.
  const bool is_set_of_stations =
      std::ranges::all_of(make_indices(scores.size()), [&](std::size_t i) {
        return is_member[i] == is_member[station_rows.at(stations[i]).front()];
      });
  const double member_fraction =
      static_cast<double>(std::ranges::count(is_member, true)) / scores.size();
  const PairedSeries pooled{
      compute_median_signs(scores,
                           is_set_of_stations ? is_member : std::vector<bool>(scores.size())),
      map_to_vector(make_indices(scores.size()),
                    [&](std::size_t i) { return is_member[i] - member_fraction; })};
  // The pooled series captures dependence shared by stations, such as weather. The per-station
  // series capture dependence within a station.
  const std::vector<PairedSeries> by_station = map_to_vector(station_rows, [&](const auto& entry) {
    return PairedSeries{gather(pooled.scores, entry.second),
                        gather(pooled.memberships, entry.second)};
  });
  return std::max(
      {1.0, compute_bartlett_factor({&pooled, 1}), compute_bartlett_factor(by_station)});
}

}  // namespace thalweg::stats
