#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "ml/learners/distribution_fit.hpp"

namespace thalweg::ml {
namespace {

// Bounds the ratio between a row's variance and the target's, to prevent overflow.
constexpr double max_precision_ratio = 1e16;

// The coefficients of the loss as a function of the step size, summed over one leaf of the
// log-scale tree.
struct LeafLoss {
  double weight = 0, constant = 0, linear = 0, quadratic = 0;
};

double compute_loss_after_step(double step_size, std::span<const LeafLoss> leaves,
                               const Tree& log_scale) {
  double loss = 0;
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const auto [weight, constant, linear, quadratic] = leaves[leaf];
    if (weight == 0) continue;
    const double change = step_size * log_scale.value(leaf);
    loss += weight * change + std::exp(-2 * change) *
                                  (constant + step_size * (2 * linear + step_size * quadratic)) / 2;
  }
  return loss;
}

// Stores precisions (1 / variance), so a round needs one exponential per leaf, not per row.
class NormalFit final : public DistributionFit {
 public:
  explicit NormalFit(const TrainingSet& data)
      : data_(data), initial_mean_(data.compute_target_mean()) {
    errors_ = map_to_vector(data.target, [&](double observed) { return initial_mean_ - observed; });
    double sum_squares = 0;
    for (RowIndex row = 0; row < data.row_count(); ++row)
      sum_squares += data.weight(row) * errors_[row] * errors_[row];
    initial_precision_ = 1 / std::max(sum_squares / data.compute_total_weight(), 1e-100);
    precisions_.assign(data.row_count(), initial_precision_);
  }

  std::vector<double> get_initial_parameters() const override {
    return {initial_mean_, -std::log(initial_precision_) / 2};
  }

  void compute_gradients(bool is_natural, std::span<Gradients> parameter_gradients) const override {
    const std::span<GradientPair> mean_gradients = parameter_gradients[0].get_output(),
                                  log_scale_gradients = parameter_gradients[1].get_output();
    for (RowIndex row = 0; row < errors_.size(); ++row) {
      const double error = errors_[row], scale_gradient = 1 - error * error * precisions_[row];
      mean_gradients[row] =
          GradientPair{is_natural ? error : error * precisions_[row], 1} * data_.weight(row);
      log_scale_gradients[row] =
          GradientPair{is_natural ? scale_gradient / 2 : scale_gradient, 1} * data_.weight(row);
    }
  }

  std::function<double(double)> make_line_loss(std::span<const TreeStep> steps,
                                               std::span<const RowIndex> rows) const override {
    std::vector<LeafLoss> leaves(steps[1].tree.nodes.size());
    for (const RowIndex row : rows) {
      const double step = steps[0].get_value(row), error = errors_[row],
                   weighted = data_.weight(row) * precisions_[row];
      LeafLoss& leaf = leaves[steps[1].leaf_indices[row]];
      leaf = {leaf.weight + data_.weight(row), leaf.constant + weighted * error * error,
              leaf.linear + weighted * error * step, leaf.quadratic + weighted * step * step};
    }
    return [steps, terms = std::move(leaves)](double step_size) {
      return compute_loss_after_step(step_size, terms, steps[1].tree);
    };
  }

  void apply_steps(std::span<const TreeStep> steps) override {
    steps[0].tree.add_leaf_values(errors_, steps[0].leaf_indices);
    const std::vector<double> factors =
        map_to_vector(steps[1].tree.values, [](double change) { return std::exp(-2 * change); });
    const double min_precision = initial_precision_ / max_precision_ratio,
                 max_precision = initial_precision_ * max_precision_ratio;
    for (RowIndex row = 0; row < precisions_.size(); ++row) {
      precisions_[row] = std::clamp(precisions_[row] * factors[steps[1].leaf_indices[row]],
                                    min_precision, max_precision);
    }
  }

 private:
  const TrainingSet& data_;
  double initial_mean_, initial_precision_;
  std::vector<double> errors_, precisions_;
};

}  // namespace

std::unique_ptr<DistributionFit> make_normal_fit(const TrainingSet& data) {
  return std::make_unique<NormalFit>(data);
}

}  // namespace thalweg::ml
