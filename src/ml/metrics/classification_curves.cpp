#include "ml/metrics/classification_curves.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "base/measurement.hpp"

namespace thalweg::ml {

std::vector<RocPoint> compute_roc_curve(std::vector<ScoredLabel> labels, double min_step) {
  const double sample_count = labels.size();
  const double positive_count = std::ranges::count(labels, true, &ScoredLabel::is_positive);
  if (positive_count == 0 || positive_count == sample_count) return {};
  std::ranges::sort(labels, std::greater{}, &ScoredLabel::probability);
  std::vector<RocPoint> points{{0, 0, 0, missing_value}};
  double true_positive_count = 0;
  for (std::size_t flagged_count = 1; flagged_count <= labels.size(); ++flagged_count) {
    if (labels[flagged_count - 1].is_positive) ++true_positive_count;
    const bool is_last = flagged_count == labels.size();
    if (!is_last && labels[flagged_count].probability == labels[flagged_count - 1].probability)
      continue;
    const RocPoint point{flagged_count / sample_count, true_positive_count / positive_count,
                         (flagged_count - true_positive_count) / (sample_count - positive_count),
                         true_positive_count / flagged_count};
    const double step = std::max(point.flagged_fraction - points.back().flagged_fraction,
                                 point.true_positive_rate - points.back().true_positive_rate);
    if (is_last || step >= min_step) points.push_back(point);
  }
  return points;
}

std::vector<CalibrationBin> compute_calibration_curve(const std::vector<ScoredLabel>& labels,
                                                      std::size_t min_bin_size) {
  struct BinTotals {
    double sample_count, probability, positive_count;
  };
  std::array<BinTotals, 10> bins{};
  for (const auto& [probability, is_positive] : labels) {
    BinTotals& totals =
        bins.at(std::min(static_cast<std::size_t>(probability * bins.size()), bins.size() - 1));
    totals = {totals.sample_count + 1, totals.probability + probability,
              totals.positive_count + (is_positive ? 1 : 0)};
  }
  std::vector<CalibrationBin> points;
  for (const auto& [sample_count, probability, positive_count] : bins) {
    if (sample_count >= min_bin_size)
      points.push_back({probability / sample_count, positive_count / sample_count});
  }
  return points;
}

}  // namespace thalweg::ml
