#include "model_selection/baselines.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

struct RunningMean {
  double value = 0, count = 0;

  void add(double new_value) { value += (new_value - value) / ++count; }
};

struct TimedResult {
  double time;
  RunningMean mean;
};

// Returns a map from each station to its results in time order.
auto group_results_by_station(std::span<const double> observed, std::span<const RowIndex> rows,
                              const StationGetter& get_station, std::span<const double> times) {
  const auto get_time = [&](RowIndex i) { return times[rows[i]]; };
  auto order = filter_to_vector(make_indices(rows.size()),
                                [&](RowIndex i) { return !std::isnan(get_time(i)); });
  if (!std::ranges::is_sorted(order, {}, get_time)) std::ranges::stable_sort(order, {}, get_time);
  std::unordered_map<std::size_t, std::vector<TimedResult>> series_by_station;
  for (const RowIndex i : order) {
    std::vector<TimedResult>& series = series_by_station[get_station(rows[i])];
    if (series.empty() || series.back().time != get_time(i)) series.push_back({get_time(i)});
    series.back().mean.add(observed[i]);
  }
  return series_by_station;
}

}  // namespace

std::vector<double> predict_station_means(const ValueGetter& get_values, const RowSplit& rows,
                                          const StationGetter& get_station) {
  const std::vector<double> observed = get_values(rows.train);
  std::unordered_map<std::size_t, RunningMean> means;
  for (std::size_t i = 0; i < observed.size(); ++i)
    means[get_station(rows.train[i])].add(observed[i]);
  const double overall_mean = stats::Moments::compute(observed).mean;
  return map_to_vector(rows.holdout, [&](RowIndex row) {
    const auto station_mean = means.find(get_station(row));
    return station_mean == means.end() ? overall_mean : station_mean->second.value;
  });
}

std::vector<double> predict_persistence(const ValueGetter& get_values, const RowSplit& rows,
                                        std::span<const RowIndex> history,
                                        const StationGetter& get_station,
                                        std::span<const double> times, double lead_seconds) {
  auto series_by_station =
      group_results_by_station(get_values(history), history, get_station, times);
  std::vector<double> predicted = predict_station_means(get_values, rows, get_station);
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    const RowIndex row = rows.holdout[i];
    if (std::isnan(times[row])) continue;
    const std::vector<TimedResult>& series = series_by_station[get_station(row)];
    const auto first_later = std::ranges::partition_point(series, [&](const TimedResult& result) {
      return lead_seconds > 0 ? result.time <= times[row] - lead_seconds : result.time < times[row];
    });
    if (first_later != series.begin()) predicted[i] = first_later[-1].mean.value;
  }
  return predicted;
}

}  // namespace thalweg::model_selection
