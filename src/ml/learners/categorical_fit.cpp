#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "ml/learners/distribution_fit.hpp"

namespace thalweg::ml {
namespace {

// The natural gradient divides by the probability of the true class. With separable classes the
// other probabilities tend to 0 and the Fisher matrix becomes singular, but this closed form stays
// finite.
constexpr double min_class_probability = 1e-9;

// Stores probabilities rather than logits, so a step needs one exponential per leaf, not per row.
class CategoricalFit final : public DistributionFit {
 public:
  explicit CategoricalFit(const TrainingSet& data)
      : data_(data), class_priors_(map_to_vector(data.compute_class_priors(), [](double prior) {
          return std::max(prior, min_class_probability);
        })) {
    for (std::size_t row = 0; row < data.row_count(); ++row)
      probabilities_.append_range(class_priors_);
  }

  std::vector<double> get_initial_parameters() const override {
    return map_to_vector(std::span(class_priors_).subspan(1),
                         [&](double prior) { return std::log(prior / class_priors_[0]); });
  }

  void compute_gradients(bool is_natural, std::span<Gradients> parameter_gradients) const override {
    for (RowIndex row = 0; row < data_.row_count(); ++row) {
      const double* probability = &probabilities_[row * data_.class_count];
      const std::size_t true_class = get_class(row);
      const double inverse_probability =
          1 / std::max(probability[true_class], min_class_probability);
      for (std::size_t i = 1; i < data_.class_count; ++i) {
        const double gradient = is_natural
                                    ? ((true_class == 0) - (true_class == i)) * inverse_probability
                                    : probability[i] - (true_class == i);
        parameter_gradients[i - 1].get_output()[row] =
            GradientPair{gradient, 1} * data_.weight(row);
      }
    }
  }

  std::function<double(double)> make_line_loss(std::span<const TreeStep> steps,
                                               std::span<const RowIndex> rows) const override {
    return [this, steps, rows](double step_size) {
      const auto factors = compute_leaf_factors(steps, step_size);
      double loss = 0;
      for (const RowIndex row : rows) {
        const std::size_t true_class = get_class(row);
        loss += data_.weight(row) *
                (std::log(compute_normalizer(row, steps, factors)) -
                 (true_class == 0 ? 0 : step_size * steps[true_class - 1].get_value(row)));
      }
      return loss;
    };
  }

  void apply_steps(std::span<const TreeStep> steps) override {
    const auto factors = compute_leaf_factors(steps, 1);
    for (RowIndex row = 0; row < data_.row_count(); ++row) {
      const double normalizer = compute_normalizer(row, steps, factors);
      for (std::size_t i = 0; i < data_.class_count; ++i) {
        double& probability = probabilities_[row * data_.class_count + i];
        probability =
            std::max(probability * (i == 0 ? 1 : factors[i - 1][steps[i - 1].leaf_indices[row]]) /
                         normalizer,
                     1e-100);
      }
    }
  }

 private:
  using LeafFactors = std::vector<std::vector<double>>;

  std::size_t get_class(RowIndex row) const { return static_cast<std::size_t>(data_.target[row]); }

  static LeafFactors compute_leaf_factors(std::span<const TreeStep> steps, double step_size) {
    return map_to_vector(steps, [&](const TreeStep& step) {
      return map_to_vector(step.tree.values,
                           [&](double value) { return std::exp(step_size * value); });
    });
  }

  double compute_normalizer(RowIndex row, std::span<const TreeStep> steps,
                            const LeafFactors& factors) const {
    const double* probability = &probabilities_[row * data_.class_count];
    double normalizer = probability[0];
    for (std::size_t i = 0; i < steps.size(); ++i)
      normalizer += probability[i + 1] * factors[i][steps[i].leaf_indices[row]];
    return normalizer;
  }

  const TrainingSet& data_;
  std::vector<double> class_priors_, probabilities_;
};

}  // namespace

std::unique_ptr<DistributionFit> make_categorical_fit(const TrainingSet& data) {
  return std::make_unique<CategoricalFit>(data);
}

}  // namespace thalweg::ml
