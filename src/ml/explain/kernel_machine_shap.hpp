// Exact interventional SHAP values of a kernel machine (not the KernelSHAP approximation). An
// absent feature takes its value from each background row in turn.
#pragma once

#include <span>
#include <vector>

#include "ml/explain/quadrature.hpp"
#include "ml/predictors/kernel.hpp"

namespace thalweg::ml {

// Computes each feature's term of the kernel between rows and a support vector: gamma times the
// squared distance (RBF) or dot product (polynomial) over the feature's basis columns.
class KernelTermEvaluator {
 public:
  KernelTermEvaluator(const KernelModel& model, const Matrix& features)
      : model_(model), expanded_(expand_basis(model.basis, features)) {}

  // Sets `terms[feature * stride + row - begin]` for each row in [`begin`, `end`).
  void compute_terms(std::size_t vector_index, std::size_t begin, std::size_t end,
                     std::size_t stride, std::span<double> terms) const;

 private:
  const KernelModel& model_;
  std::vector<std::vector<double>> expanded_;
};

// The kernel terms of one support vector, for a block of rows. Arrays are feature-major.
struct KernelMachineShapBlock {
  static constexpr std::size_t block_size = 16;

  std::span<const double> row_terms;         // `block_size` per feature.
  std::span<const double> background_terms;  // One per feature and background row.
  double weight;                             // The kernel's weight per background row.

  std::size_t feature_count() const { return row_terms.size() / block_size; }
  std::size_t background_row_count() const { return background_terms.size() / feature_count(); }
};

// Each adds the block's SHAP values to `shap_values`, which has the layout of `row_terms`.
void add_rbf_shap_values(const KernelMachineShapBlock& shap_block,
                         std::span<const QuadraturePoint> points, double* shap_values);
void add_polynomial_shap_values(const KernelMachineShapBlock& shap_block, Kernel kernel,
                                std::span<const QuadraturePoint> points, double* shap_values);

}  // namespace thalweg::ml
