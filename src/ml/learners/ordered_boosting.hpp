// Ordered boosting (Prokhorenkova et al. 2018). In CatBoost's terms, a body is a prefix of a row
// permutation, and its tail is the equally long range that follows. Each body has its own model. A
// split is scored by how well the leaf values estimated on a body match the gradients of its tail,
// which that model was not fitted to.
#pragma once

#include <span>
#include <vector>

#include "ml/learners/oblivious_leaves.hpp"

namespace thalweg::ml {

class OrderedBoosting {
 public:
  OrderedBoosting(const Loss& loss, std::span<const RowIndex> order,
                  std::span<const double> base_scores);

  // Returns separate gradients for each stage's body and tail, per output, with the sample and
  // weights of `plain_gradients`.
  Gradients& compute_gradients(const Gradients& plain_gradients);
  void update(LeafAssignment leaves, LeafEstimator estimator);

 private:
  struct Stage {
    std::span<const RowIndex> body, tail;
    std::vector<double> raw, probabilities;
    std::span<const double> fitted;
  };

  const Loss& loss_;
  std::vector<Stage> stages_;
  Gradients gradients_;
};

}  // namespace thalweg::ml
