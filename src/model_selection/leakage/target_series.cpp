#include "model_selection/leakage/target_series.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {

TargetSeries::TargetSeries(std::vector<Point> points)
    : points_(std::move(points)), prefix_sums_(1) {
  prefix_sums_.reserve(points_.size() + 1);
  for (Point& point : points_) {
    if (point.is_hidden) point.value = missing_value;
    const bool has_value = !std::isnan(point.value);
    const auto [sum, value_count, hidden_count] = prefix_sums_.back();
    prefix_sums_.push_back({sum + (has_value ? point.value : 0), value_count + has_value,
                            hidden_count + point.is_hidden});
  }
}

TargetSeries::Range TargetSeries::get_row_range(std::size_t index, int first, int last) const {
  const auto is_in_station = [&](std::size_t other) {
    return other < points_.size() && points_[other].station == points_[index].station;
  };
  // A negative index wraps around to a value past the end.
  if (!is_in_station(index + first) || !is_in_station(index + last)) return {};
  return {index + first, index + last + 1};
}

TargetSeries::Range TargetSeries::get_time_range(std::size_t index, double begin_time,
                                                 double end_time) const {
  const std::size_t station = points_[index].station;
  const auto find_first_at = [&](double time) -> std::size_t {
    const auto is_before = [&](const Point& point) {
      return point.station < station || (point.station == station && point.time < time);
    };
    return std::ranges::partition_point(points_, is_before) - points_.begin();
  };
  return {find_first_at(begin_time), find_first_at(end_time)};
}

double TargetSeries::get_value(std::size_t index, int offset) const {
  const auto [begin, end] = get_row_range(index, offset, offset);
  return begin == end ? missing_value : points_[begin].value;
}

double TargetSeries::compute_mean(Range range) const {
  if (!is_usable(range)) return missing_value;
  const PrefixSums &begin = prefix_sums_[range.begin], &end = prefix_sums_[range.end];
  return (end.sum - begin.sum) / static_cast<double>(end.value_count - begin.value_count);
}

double TargetSeries::compute_quantile(Range range, double probability) const {
  if (!is_usable(range)) return missing_value;
  const auto points = get_points().subspan(range.begin, range.end - range.begin);
  return stats::compute_sample_quantile(stats::drop_missing(map_to_vector(points, &Point::value)),
                                        probability);
}

bool TargetSeries::is_usable(Range range) const {
  const PrefixSums &begin = prefix_sums_[range.begin], &end = prefix_sums_[range.end];
  return end.hidden_count == begin.hidden_count && end.value_count > begin.value_count;
}

}  // namespace thalweg::model_selection
