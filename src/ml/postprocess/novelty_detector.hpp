#pragma once

#include <cstddef>
#include <vector>

#include "ml/predictors/linear.hpp"

namespace thalweg::ml {

// A nearest-neighbour novelty detector. It flags a row that is far from all reference rows, even if
// each of its values is within the training range.
struct NoveltyDetector {
  BasisExpansion basis;
  // A subsample of the training rows, expanded by `basis`.
  std::vector<std::vector<double>> reference_rows;
  // A row is out of distribution if its mean squared difference from the nearest reference row
  // exceeds this.
  double distance_threshold = 0;

  static NoveltyDetector fit(BasisExpansion basis, const Matrix& training_features);

  bool is_out_of_distribution(const Matrix& features, std::size_t row) const;
};

}  // namespace thalweg::ml
