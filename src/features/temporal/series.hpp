#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "features/temporal/timeline.hpp"

namespace thalweg::features {

struct Reading {
  std::uint32_t station;
  double time;
  Measurement value;

  // Returns the value used in aggregates: x / 2 for "<x", and 0 for a non-detect with no limit.
  double to_number() const;
};

// The non-missing readings of one column, sorted by station and then time. Readings with the same
// station and time are merged into their mean or, for a category, the last in the file.
class Series {
 public:
  Series(const table::Column& column, const Timeline& timeline, bool is_category);

  std::span<const Reading> readings() const { return readings_; }
  // Returns the last reading of `station` at or before `time`, or null.
  const Reading* find_latest(std::uint32_t station, double time) const;
  // Returns the first reading of `station` after `time`, or null.
  const Reading* find_next(std::uint32_t station, double time) const;
  // Returns the median interval between a station's consecutive readings up to `end_time`, or over
  // all readings if there is no such interval. Returns 0 if no station has two readings.
  double compute_median_interval(double end_time) const;

 private:
  std::vector<Reading>::const_iterator find_upper_bound(std::uint32_t station, double time) const;

  std::vector<Reading> readings_;
};

}  // namespace thalweg::features
