// Exact CART, following scikit-learn. It is the base tree of several learners.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ml/learners/loss.hpp"
#include "ml/tree/grow/nodewise_grower.hpp"

namespace thalweg::ml {

struct CartParams {
  TreeLimits limits;
  std::string max_features = "1.0";
  double min_impurity_decrease = 0;

  // Returns `learner_options` followed by the tree's options.
  std::vector<Option> append_options(std::vector<Option> learner_options);
  void validate(std::string_view learner_name) const;
  std::size_t get_min_rows_to_split() const;
  TreeParams make_tree_params(const TrainingSet& data) const;
};

// Builds gradients for which a split's gain is the decrease in squared error, or in Gini impurity
// for classification. Gini impurity is the squared error of the class indicators; binary
// classification needs only one indicator.
class ImpurityCriterion {
 public:
  explicit ImpurityCriterion(const TrainingSet& data);

  Gradients make_gradients() const {
    return Gradients(loss_.data().row_count(), loss_.output_count());
  }
  void set_gradients(RowIndex row, double weight, Gradients& gradients) const;

  // Returns a tree grown on the rows with a nonzero weight. Its leaves hold target means or class
  // fractions.
  Tree grow_tree(NodewiseGrower& grower, std::span<const double> weights, Gradients& gradients,
                 Random& random) const;

 private:
  Loss loss_;
  double target_offset_;  // Subtracted from the target to avoid cancellation in gains.
};

}  // namespace thalweg::ml
