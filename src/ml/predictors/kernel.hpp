// Kernel machines. They operate on basis columns: a standardized numeric feature, or the indicator
// of a category. A support vector holds the basis columns of one training row.
#pragma once

#include <algorithm>
#include <vector>

#include "ml/predictors/linear.hpp"
#include "ml/predictors/task_type.hpp"

namespace thalweg::ml {

// The RBF kernel exp(-gamma |x - s|^2) if `degree` is 0, and otherwise the polynomial kernel (gamma
// x.s + offset)^degree.
struct Kernel {
  static constexpr int max_degree = 8;

  double gamma = 1;
  int degree = 0;
  double offset = 0;

  bool is_rbf() const { return degree == 0; }
};

// Predicts `intercept` + sum_i `coefficients[i]` * kernel(row, support vector i).
struct KernelMachine {
  Kernel kernel;
  // Indexed by basis column, then support vector.
  std::vector<std::vector<double>> support_vectors;
  std::vector<double> coefficients;
  double intercept = 0;

  std::vector<double> predict(const Matrix& expanded) const;
};

struct KernelModel {
  BasisExpansion basis;
  KernelMachine machine;

  std::vector<double> predict(const Matrix& features) const {
    const std::vector<std::vector<double>> expanded_columns = expand_basis(basis, features);
    return machine.predict({features.row_count, Matrix::from_columns(expanded_columns).columns});
  }

  bool is_valid(std::size_t feature_count, std::size_t class_count) const {
    const auto& [kernel, support_vectors, coefficients, intercept] = machine;
    return get_task_type(class_count) == TaskType::regression && basis.size() == feature_count &&
           support_vectors.size() == count_basis_terms(basis) && kernel.gamma > 0 &&
           kernel.degree >= 0 && kernel.degree <= Kernel::max_degree &&
           std::ranges::count(support_vectors, coefficients.size(), &std::vector<double>::size) ==
               std::ssize(support_vectors);
  }
};

}  // namespace thalweg::ml
