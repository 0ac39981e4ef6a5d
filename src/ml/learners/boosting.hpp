// Gradient boosting of node-wise trees, shared by GBM, HistGBRT, LightGBM and XGBoost.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "ml/learners/learner.hpp"
#include "ml/tree/gradients.hpp"
#include "ml/tree/tree_params.hpp"

namespace thalweg::ml {

// Training stops when the validation loss has not decreased by `tolerance` in `stopping_rounds`
// rounds.
struct EarlyStopping {
  double validation_fraction = 0.1;
  int stopping_rounds = 10;
  double tolerance = 1e-7;
};

// The quantities that a reference library stores as float; each level includes the previous ones.
// Late residuals are so small that rounding decides between splits, so matching a library's trees
// requires matching its rounding.
enum class SinglePrecision { none, gradients, target, predictions };

struct BoostingParams {
  TreeParams tree;
  SinglePrecision single_precision = SinglePrecision::none;
  int round_count = 100;
  double learning_rate = 0.1;
  std::optional<double> base_score;  // Defaults to the loss-minimizing constant.
  double hessian_factor = 1;  // Multiclass only, where each class's tree is fitted independently.
  bool splits_ignore_hessians = false;  // If true, hessians only affect leaf values.
  // Draws a round's sample from `rows`. If unset, or if it changes nothing, the previous sample is
  // reused.
  std::function<void(int round, std::span<const RowIndex> rows, Random&, Gradients&)> sample_rows;
  std::optional<EarlyStopping> early_stopping;
};

Ensemble fit_boosted_trees(const TrainingSet& data, const BoostingParams& params, Random random);

}  // namespace thalweg::ml
