// One-vs-rest curves that evaluate predicted class probabilities.
#pragma once

#include <cstddef>
#include <vector>

namespace thalweg::ml {

struct ScoredLabel {
  double probability;
  bool is_positive;
};

// The rates that result from flagging every sample at or above a probability threshold.
struct RocPoint {
  double flagged_fraction;     // Flagged / all samples.
  double true_positive_rate;   // Flagged positives / positives.
  double false_positive_rate;  // Flagged negatives / negatives.
  double precision;            // Flagged positives / flagged.
};

// Returns the points from no sample flagged to all flagged; tied samples are flagged together.
// Skips a point that changes neither `flagged_fraction` nor `true_positive_rate` by `min_step`.
// Empty unless `labels` has both positives and negatives.
std::vector<RocPoint> compute_roc_curve(std::vector<ScoredLabel> labels, double min_step);

struct CalibrationBin {
  double predicted, observed;  // Mean probability; fraction of positives.
};

// Divides [0, 1] into 10 equal bins, and returns those with at least `min_bin_size` samples.
std::vector<CalibrationBin> compute_calibration_curve(const std::vector<ScoredLabel>& labels,
                                                      std::size_t min_bin_size);

}  // namespace thalweg::ml
