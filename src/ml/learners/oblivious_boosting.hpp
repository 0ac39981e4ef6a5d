// Gradient boosting of oblivious trees, following CatBoost.
#pragma once

#include <functional>

#include "ml/learners/learner.hpp"
#include "ml/tree/gradients.hpp"
#include "ml/tree/grow/oblivious_grower.hpp"

namespace thalweg::ml {

struct ObliviousBoostingParams {
  ObliviousTreeParams tree;
  BinningParams binning;
  int round_count;
  double learning_rate;
  int newton_step_count;
  double random_strength;  // Decaying noise on split scores, relative to the gradient RMS.
  bool keeps_row_order;    // If false, ordered statistics and boosting use a random permutation.
  std::size_t max_one_hot_size;
  // Draws a round's sample. `mean_step_size` is the previous tree's mean absolute leaf value.
  std::function<void(double mean_step_size, Random&, Gradients&)> sample_rows;
};

Ensemble fit_oblivious_boosting(const TrainingSet& data, ObliviousBoostingParams params,
                                Random random);

}  // namespace thalweg::ml
