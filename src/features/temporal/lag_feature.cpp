#include "features/temporal/lag_feature.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"

namespace thalweg::features {
namespace {

// Time is divided into blocks of the window's length, so that any window is a suffix of one block
// plus a prefix of the next (van Herk 1992). The cost of a query is independent of the window's
// length, and readings outside the window cannot affect its sum, even through rounding.
class RollingWindow {
 public:
  RollingWindow(const LagFeatureSpec& spec, const Series& series)
      : spec_(spec),
        series_(series),
        is_min_(spec.statistic == "least"),
        is_max_(spec.statistic == "most"),
        prefixes_(map_to_vector(series.readings(), &Reading::to_number)),
        suffixes_(prefixes_) {
    const std::span<const Reading> readings = series.readings();
    for (std::size_t i = 1, j = readings.size() - 1; i < readings.size(); ++i, --j) {
      if (get_block(readings[i]) == get_block(readings[i - 1]))
        prefixes_[i] = combine(prefixes_[i - 1], prefixes_[i]);
      if (get_block(readings[j]) == get_block(readings[j - 1]))
        suffixes_[j - 1] = combine(suffixes_[j - 1], suffixes_[j]);
    }
  }

  // Returns the statistic of the window that ends at `end`; NaN if the window is empty, or if the
  // series starts too late to cover it.
  double aggregate(std::uint32_t station, double end) const {
    const double start = end - spec_.window;
    const Reading* last = series_.find_latest(station, end);
    if (last == nullptr || last->time <= start) return missing_value;
    const Reading *first = series_.find_next(station, start), *origin = series_.readings().data();
    if (first->time - start > spec_.tolerance && series_.find_latest(station, start) == nullptr)
      return missing_value;
    const double prefix = prefixes_[last - origin], suffix = suffixes_[first - origin];
    double value = combine(suffix, prefix);
    if (get_block(*first) == get_block(*last))
      value = get_block(*last) == get_block({station, end}) ? prefix : suffix;
    return spec_.statistic == "mean" ? value / (last - first + 1) : value;
  }

 private:
  std::pair<std::uint32_t, double> get_block(const Reading& reading) const {
    return {reading.station, std::floor(reading.time / spec_.window)};
  }

  double combine(double a, double b) const {
    if (is_min_) return std::min(a, b);
    return is_max_ ? std::max(a, b) : a + b;
  }

  const LagFeatureSpec& spec_;
  const Series& series_;
  bool is_min_, is_max_;
  std::vector<double> prefixes_, suffixes_;  // Prefix and suffix aggregates within each block.
};

}  // namespace

table::Column compute_lag_feature(const LagFeatureSpec& spec, const table::Column& column,
                                  const Series& series, const Timeline& samples) {
  table::Column feature{.header = spec.header,
                        .name = spec.header,
                        .unit = spec.source.unit,
                        .type = column.type,
                        .labels = column.labels};
  const std::size_t row_count = samples.times.size();
  if (spec.window > 0) {
    const RollingWindow rolling_window(spec, series);
    feature.values = map_to_vector(make_indices(row_count), [&](RowIndex row) {
      return rolling_window.aggregate(samples.stations[row], samples.times[row] - spec.lag_seconds);
    });
    return feature;
  }
  feature.values.reserve(row_count);
  for (RowIndex row = 0; row < row_count; ++row) {
    const double time = samples.times[row] - spec.lag_seconds;
    const Reading* latest = series.find_latest(samples.stations[row], time);
    const bool is_usable =
        latest != nullptr && (spec.keeps_stale || time - latest->time <= spec.tolerance);
    feature.push_back(is_usable ? latest->value : Measurement{});
  }
  return feature;
}

std::vector<double> compute_reading_ages(const LagFeatureSpec& spec, const Series& series,
                                         const Timeline& samples) {
  return map_to_vector(make_indices(samples.times.size()), [&](RowIndex row) {
    const double time = samples.times[row] - spec.lag_seconds;
    const Reading* latest = series.find_latest(samples.stations[row], time);
    return latest != nullptr ? time - latest->time : missing_value;
  });
}

}  // namespace thalweg::features
