#pragma once

#include <vector>

namespace thalweg::stats {

// A Tukey box plot: each whisker ends at the farthest value within 1.5 interquartile ranges of the
// box.
struct BoxPlot {
  double lower_whisker, first_quartile, median, third_quartile, upper_whisker;
  // Ascending. A long list is downsampled, keeping both extremes.
  std::vector<double> outliers;
};

// `values` must be non-empty and contain no NaN.
BoxPlot compute_box_plot(std::vector<double> values);

}  // namespace thalweg::stats
