#include "ml/learners/ordered_boosting.hpp"

#include <algorithm>

namespace thalweg::ml {
namespace {

// The bodies are 1/2, 1/4, 1/8 and 1/16 of the rows. Smaller bodies add cost with little benefit.
constexpr std::size_t ordered_stage_count = 4;

}  // namespace

OrderedBoosting::OrderedBoosting(const Loss& loss, std::span<const RowIndex> order,
                                 std::span<const double> base_scores)
    : loss_(loss), gradients_(order.size(), 2 * ordered_stage_count * loss.output_count()) {
  for (std::size_t end = order.size(); stages_.size() < ordered_stage_count; end /= 2) {
    stages_.push_back({order.first(end / 2), order.first(end).subspan(end / 2),
                       loss.repeat_for_rows(base_scores)});
  }
}

Gradients& OrderedBoosting::compute_gradients(const Gradients& plain_gradients) {
  gradients_.sampled_rows = plain_gradients.sampled_rows;
  const std::size_t output_count = loss_.output_count();
  std::size_t output_index = 0;
  for (Stage& stage : stages_) {
    stage.fitted = loss_.apply_inverse_link(stage.raw, stage.probabilities);
    for (std::size_t i = 0; i < 2 * output_count; ++i) {
      const std::span<GradientPair> gradient_pairs = gradients_.get_output(output_index++);
      std::ranges::fill(gradient_pairs, GradientPair{});
      for (const RowIndex row : i % 2 == 0 ? stage.body : stage.tail) {
        gradient_pairs[row] =
            GradientPair{stage.fitted[row * output_count + i / 2] - loss_.get_label(row, i / 2),
                         1} *
            plain_gradients.get_output()[row].hessian;
      }
    }
  }
  return gradients_;
}

void OrderedBoosting::update(LeafAssignment leaves, LeafEstimator estimator) {
  for (Stage& stage : stages_)
    leaves.add_leaf_values(stage.raw,
                           estimator.compute_leaf_values(loss_, leaves, stage.body, stage.fitted));
}

}  // namespace thalweg::ml
