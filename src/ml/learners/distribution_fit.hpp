#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ml/learners/learner.hpp"
#include "ml/tree/gradients.hpp"

namespace thalweg::ml {

// A tree and the leaf index of each training row.
struct TreeStep {
  Tree tree;
  std::vector<std::uint32_t> leaf_indices;

  double get_value(RowIndex row) const { return tree.value(leaf_indices[row]); }
};

// The predicted distribution of each training row during NGBoost training. Spans of gradients and
// steps have one element per distribution parameter.
class DistributionFit {
 public:
  virtual ~DistributionFit() = default;

  virtual std::vector<double> get_initial_parameters() const = 0;
  // Computes gradients of the negative log likelihood. Natural gradients use a closed form, without
  // a Fisher matrix.
  virtual void compute_gradients(bool is_natural,
                                 std::span<Gradients> parameter_gradients) const = 0;
  // Returns the negative log likelihood of `rows`, up to a constant, as a function of the step size
  // along `steps`.
  virtual std::function<double(double)> make_line_loss(std::span<const TreeStep> steps,
                                                       std::span<const RowIndex> rows) const = 0;
  virtual void apply_steps(std::span<const TreeStep> steps) = 0;
};

// The parameters are the mean and the log standard deviation.
std::unique_ptr<DistributionFit> make_normal_fit(const TrainingSet& data);
// The parameters are the logits of each class relative to class 0.
std::unique_ptr<DistributionFit> make_categorical_fit(const TrainingSet& data);

}  // namespace thalweg::ml
