// Multivariate outlier detection with a one-class support vector machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/measurement.hpp"
#include "base/random.hpp"
#include "ml/unsupervised/coordinates.hpp"

namespace thalweg::ml {

struct Outliers {
  // Above `max_fitted_samples`, the SVM is fitted to a random subsample and then scores all
  // samples.
  static constexpr std::size_t min_sample_count = 20, max_fitted_samples = 5000;

  // Flags `fraction` of the samples, rounded down. `samples` must have no missing values.
  static Outliers detect(const SampleMatrix& samples, double fraction, Random random);

  double gamma = missing_value;
  // scikit-learn's decision function: negative outside the boundary.
  std::vector<double> decision_values;
  // The negated decision value, without the sample's own support vector weight. In a small table an
  // isolated sample pulls the boundary around itself, and so has a decision value of 0.
  std::vector<double> scores;
  std::vector<std::uint32_t> flagged;  // Sample indices, by descending score.
};

}  // namespace thalweg::ml
