// Tree ensembles. An output is one value that is summed over trees. Regression has one output, or
// one per parameter of a distribution. Classification has one per class, or one fewer if the first
// class's logit is fixed at 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/matrix.hpp"
#include "ml/predictors/task_type.hpp"
#include "ml/tree/tree.hpp"

namespace thalweg::ml {

struct TreeGroup {
  std::vector<double> base_scores;  // One per output of the trees.
  std::vector<Tree> trees;

  bool operator==(const TreeGroup&) const = default;
};

// Fitted trees, and the aggregation of their leaf values into raw predictions.
struct Ensemble {
  enum class Aggregation {
    sum,
    mean,  // For classification, gives class probabilities; the other modes give logits.
    weighted_median,
    normal,         // Two groups: the mean, and the log of the standard deviation.
    log_normal,     // As `normal`, for the target's log. Predicts the distribution's mean.
    weighted_mean,  // Leaf values are premultiplied by their tree's weight.
  };

  Aggregation aggregation = Aggregation::sum;
  std::size_t class_count = 0;
  std::vector<TreeGroup> groups;
  // Empty if the aggregation is unweighted. The sum is below 2^30.
  std::vector<std::int32_t> tree_weights;

  static Ensemble from_group(Aggregation aggregation, std::size_t class_count, TreeGroup group) {
    Ensemble ensemble{aggregation, class_count};
    ensemble.groups.push_back(std::move(group));
    return ensemble;
  }

  TaskType task_type() const { return get_task_type(class_count); }

  // Returns one raw prediction per row; for classification, `class_count` per row, row-major.
  std::vector<double> predict(const Matrix& features) const;

  // Keeps only the trees of the first `round_count` rounds.
  void truncate_rounds(std::size_t round_count);

  bool has_distribution() const {
    return aggregation == Aggregation::normal || aggregation == Aggregation::log_normal;
  }
  // Returns each row's quantile at `z_score` standard deviations from the location parameter.
  std::vector<double> predict_quantile(const Matrix& features, double z_score) const;

  // Returns whether each raw prediction is a sum of trees divided by `get_divisor()`.
  bool is_additive() const {
    return aggregation != Aggregation::weighted_median && aggregation != Aggregation::log_normal;
  }
  double get_divisor() const;
  // Returns the cumulative tree weight at which the weighted median is reached.
  std::int32_t get_majority_weight() const;
  // Returns the features that any tree splits on, ascending.
  std::vector<std::uint32_t> get_used_features() const;

  // Split features are not checked against `feature_count`: reading a tree does that.
  bool is_valid(std::size_t feature_count, std::size_t expected_class_count) const;
  bool operator==(const Ensemble&) const = default;
};

// Returns exp(`exponent`), capped so that the result and its square are finite.
double bounded_exp(double exponent);
double log_normal_mean(double location, double log_scale);

}  // namespace thalweg::ml
