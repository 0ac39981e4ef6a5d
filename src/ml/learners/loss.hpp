// Half the squared error for regression, or the log loss for classification. Arrays are row-major,
// with one value per output: one output for regression and binary classification, and one per class
// otherwise. `raw` values are margins; `fitted` values are predictions or probabilities.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "ml/learners/learner.hpp"
#include "ml/tree/gradients.hpp"

namespace thalweg::ml {

class Loss {
 public:
  explicit Loss(const TrainingSet& data)
      : data_(data),
        output_count_(data.class_count > 2 ? data.class_count : 1),
        target_(data.target) {
    if (!data.censored.empty())
      target_ = expected_target_ = {data.target.begin(), data.target.end()};
  }
  Loss(const Loss&) = delete;
  Loss& operator=(const Loss&) = delete;

  const TrainingSet& data() const { return data_; }
  std::size_t output_count() const { return output_count_; }
  // Returns the target, or for multiclass tasks 1 if `row` is of class `output` and 0 if not.
  double get_label(RowIndex row, std::size_t output) const {
    return get_label(target_[row], output, output_count_);
  }
  double compute_hessian(double fitted) const {
    return data_.task_type() == TaskType::regression ? 1 : fitted * (1 - fitted);
  }

  // The loss-minimizing constant raw value of each output, and `raw` repeated for every row.
  std::vector<double> compute_base_scores() const;
  std::vector<double> repeat_for_rows(std::span<const double> raw) const;

  // Returns the fitted values: `raw` itself for regression, or probabilities stored in `buffer`.
  // Also updates each censored target to its conditional expectation given `raw`.
  std::span<const double> apply_inverse_link(std::span<const double> raw,
                                             std::vector<double>& buffer) const;
  // Fills in the gradients of each output. If `hessian_factor` is 0, a row's hessian is its weight.
  void compute_gradients(std::span<const double> fitted, double hessian_factor,
                         Gradients& gradients) const;
  // Returns the weighted mean loss of `rows`.
  double compute_mean(std::span<const double> fitted, std::span<const RowIndex> rows) const;

 private:
  // Uses a lookup table, because a branch on the class would be mispredicted.
  static double get_label(double target, std::size_t output, std::size_t output_count) {
    static constexpr std::array indicator{0.0, 1.0};
    return output_count == 1 ? target
                             : indicator[static_cast<int>(target) == static_cast<int>(output)];
  }

  const TrainingSet& data_;
  std::size_t output_count_;
  mutable std::vector<double> expected_target_;
  std::span<const double> target_;
};

}  // namespace thalweg::ml
