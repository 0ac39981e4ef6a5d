// Alarms that detect stuck and drifting sensors from a sequence of readings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pipeline/model.hpp"

namespace thalweg::monitor {

// Raised when a value repeats at least `min_repeat_count` times, and 20 times as often as it does
// on average. The second condition allows for slow sensors of coarse resolution.
class StuckAlarm {
 public:
  // Ignores zeros and non-detects, which rain gauges and clean water produce for weeks.
  void update(Measurement reading, int min_repeat_count);
  bool is_raised() const { return is_raised_; }

 private:
  double last_value_ = missing_value, mean_run_length_ = 1;
  std::size_t run_length_ = 0, run_count_ = 0;
  bool is_raised_ = false;
};

// The range from the 1st to the 99th percentile of an input's training values.
struct TypicalRange {
  std::size_t input;
  const ml::LinearTerm* scale;  // Maps a transformed value to the scale of the bounds.
  double min_value, max_value;

  bool contains(double transformed_value) const;
};

// Returns the ranges of the measured numeric inputs of `model`. They point into `model`.
std::vector<TypicalRange> compute_typical_ranges(const pipeline::Model& model);

// A CUSUM detector (Page 1954). The sum rises by 1 for an out-of-range value and falls by 0.5
// otherwise, so it grows only while over a third of the values are out of range.
class DriftAlarm {
 public:
  // Raises the alarm when the sum reaches `threshold`, and clears it when the sum falls to half of
  // that.
  void update(bool is_out_of_range, int threshold);
  bool is_raised() const { return is_raised_; }

 private:
  double sum_ = 0;
  bool is_raised_ = false;
};

}  // namespace thalweg::monitor
