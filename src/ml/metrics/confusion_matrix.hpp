#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace thalweg::ml {

// Sample counts, indexed by observed class and then by predicted class.
using ConfusionMatrix = std::vector<std::vector<std::size_t>>;

// `observed` and `predicted` hold class indices below `class_count`.
ConfusionMatrix compute_confusion_matrix(std::span<const double> observed,
                                         std::span<const double> predicted,
                                         std::size_t class_count);

// The one-vs-rest counts of a class. A sample is flagged if it is predicted to be in that class.
struct DetectionCounts {
  std::size_t sample_count = 0, positive_count = 0, flagged_count = 0, true_positive_count = 0;

  std::size_t get_false_negative_count() const { return positive_count - true_positive_count; }
  std::size_t get_false_positive_count() const { return flagged_count - true_positive_count; }
  double get_flagged_fraction() const { return static_cast<double>(flagged_count) / sample_count; }
  double get_sensitivity() const {
    return static_cast<double>(true_positive_count) / positive_count;
  }
  // Returns the 95% confidence interval of the sensitivity.
  std::pair<double, double> get_sensitivity_interval() const;
};

DetectionCounts count_detections(const ConfusionMatrix& confusion, std::size_t positive_class);

}  // namespace thalweg::ml
