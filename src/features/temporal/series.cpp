#include "features/temporal/series.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "features/preprocess/feature_encoder.hpp"

namespace thalweg::features {
namespace {

auto get_reading_key(const Reading& reading) { return std::pair(reading.station, reading.time); }

// Equal replicates are not averaged, so a non-detect remains censored.
Measurement average_replicates(std::span<const Reading> replicates) {
  const Reading &min_reading = replicates.front(), &max_reading = replicates.back();
  if (min_reading.to_number() == max_reading.to_number()) return max_reading.value;
  double sum = 0;
  for (const Reading& reading : replicates) sum += reading.to_number();
  return Measurement::exactly(sum / replicates.size());
}

}  // namespace

double Reading::to_number() const {
  static const FeatureEncoder default_encoder{.default_substitute = 0};
  return default_encoder.substitute_censored(value);
}

Series::Series(const table::Column& column, const Timeline& timeline, bool is_category) {
  for (RowIndex row = 0; row < timeline.times.size(); ++row) {
    const Reading reading{timeline.stations[row], timeline.times[row], column.get_measurement(row)};
    if (!std::isnan(reading.time) && !reading.value.is_missing()) readings_.push_back(reading);
  }
  // Replicates are sorted by value too, so that their sum does not depend on row order.
  std::ranges::stable_sort(readings_, [&](const Reading& a, const Reading& b) {
    if (get_reading_key(a) != get_reading_key(b) || is_category)
      return get_reading_key(a) < get_reading_key(b);
    return std::pair(a.to_number(), a.value.low) < std::pair(b.to_number(), b.value.low);
  });
  auto output = readings_.begin();
  for (auto first = output; first != readings_.end();) {
    const auto end = std::find_if(first, readings_.end(), [&](const Reading& reading) {
      return get_reading_key(reading) != get_reading_key(*first);
    });
    *output++ = {first->station, first->time,
                 is_category ? end[-1].value : average_replicates({first, end})};
    first = end;
  }
  readings_.erase(output, readings_.end());
}

std::vector<Reading>::const_iterator Series::find_upper_bound(std::uint32_t station,
                                                              double time) const {
  return std::ranges::upper_bound(readings_, std::pair(station, time), {}, get_reading_key);
}

const Reading* Series::find_latest(std::uint32_t station, double time) const {
  if (std::isnan(time)) return nullptr;
  const auto next_reading = find_upper_bound(station, time);
  return next_reading != readings_.begin() && next_reading[-1].station == station
             ? &next_reading[-1]
             : nullptr;
}

const Reading* Series::find_next(std::uint32_t station, double time) const {
  const auto next_reading = find_upper_bound(station, time);
  return next_reading != readings_.end() && next_reading->station == station ? &*next_reading
                                                                             : nullptr;
}

double Series::compute_median_interval(double end_time) const {
  std::vector<double> intervals;
  for (std::size_t i = 1; i < readings_.size(); ++i) {
    if (readings_[i].station == readings_[i - 1].station && readings_[i].time <= end_time)
      intervals.push_back(readings_[i].time - readings_[i - 1].time);
  }
  if (intervals.empty()) return std::isinf(end_time) ? 0 : compute_median_interval(HUGE_VAL);
  const auto middle = intervals.begin() + intervals.size() / 2;
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

}  // namespace thalweg::features
