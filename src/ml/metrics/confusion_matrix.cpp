#include "ml/metrics/confusion_matrix.hpp"

#include "stats/proportion.hpp"

namespace thalweg::ml {

ConfusionMatrix compute_confusion_matrix(std::span<const double> observed,
                                         std::span<const double> predicted,
                                         std::size_t class_count) {
  ConfusionMatrix confusion(class_count, std::vector<std::size_t>(class_count));
  for (std::size_t i = 0; i < observed.size(); ++i)
    ++confusion.at(static_cast<std::size_t>(observed[i]))
          .at(static_cast<std::size_t>(predicted[i]));
  return confusion;
}

std::pair<double, double> DetectionCounts::get_sensitivity_interval() const {
  return stats::compute_wilson_interval(true_positive_count, positive_count);
}

DetectionCounts count_detections(const ConfusionMatrix& confusion, std::size_t positive_class) {
  DetectionCounts counts{.true_positive_count = confusion.at(positive_class)[positive_class]};
  for (std::size_t i = 0; i < confusion.size(); ++i) {
    for (const std::size_t count : confusion[i]) counts.sample_count += count;
    counts.positive_count += confusion[positive_class][i];
    counts.flagged_count += confusion[i][positive_class];
  }
  return counts;
}

}  // namespace thalweg::ml
