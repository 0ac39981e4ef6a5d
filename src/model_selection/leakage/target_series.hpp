#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace thalweg::model_selection {

// The target of each row, in time order within each station, with statistics over ranges of rows.
// A statistic is missing if its range has a hidden row, and skips rows whose target is missing.
class TargetSeries {
 public:
  struct Point {
    std::size_t station;
    double time;  // May be missing.
    double value;
    bool is_hidden;  // The value must not be used, as in a test row.
  };

  // A half-open range of indices.
  struct Range {
    std::size_t begin = 0, end = 0;
  };

  // `points` are sorted by station, then by time.
  explicit TargetSeries(std::vector<Point> points);

  std::span<const Point> get_points() const { return points_; }

  // Returns the rows at offsets `first` to `last` from `index`. Empty unless the station has all of
  // them.
  Range get_row_range(std::size_t index, int first, int last) const;
  // Returns the rows of the station at `index` with `begin_time` <= time < `end_time`.
  Range get_time_range(std::size_t index, double begin_time, double end_time) const;

  double get_value(std::size_t index, int offset) const;
  double compute_mean(Range range) const;
  double compute_quantile(Range range, double probability) const;

 private:
  struct PrefixSums {
    double sum = 0;
    std::size_t value_count = 0, hidden_count = 0;
  };

  bool is_usable(Range range) const;

  std::vector<Point> points_;
  std::vector<PrefixSums> prefix_sums_;
};

}  // namespace thalweg::model_selection
