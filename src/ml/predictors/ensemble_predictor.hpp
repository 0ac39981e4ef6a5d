#pragma once

#include <vector>

#include "ml/predictors/ensemble.hpp"
#include "ml/predictors/leaf_index_predictor.hpp"

namespace thalweg::ml {

// An ensemble in the layout that is fastest for `row_count` rows in total. The rows may be passed
// in several batches, from any threads.
class EnsemblePredictor {
 public:
  EnsemblePredictor(const Ensemble& ensemble, std::size_t row_count);

  // Returns the same values as `Ensemble::predict`.
  std::vector<double> predict(const Matrix& features) const;

 private:
  std::vector<double> predict_weighted_medians(const Matrix& features) const;

  const Ensemble& ensemble_;
  std::vector<LeafIndexPredictor> leaf_predictors_;  // One per tree group that a prediction needs.
};

// Returns the outputs of `group` for each row, row-major.
std::vector<double> sum_tree_outputs(const TreeGroup& group, const Matrix& features);

}  // namespace thalweg::ml
