#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "ml/explain/kernel_machine_shap.hpp"
#include "ml/explain/shap.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {

void KernelTermEvaluator::compute_terms(std::size_t vector_index, std::size_t begin,
                                        std::size_t end, std::size_t stride,
                                        std::span<double> terms) const {
  const Kernel& kernel = model_.machine.kernel;
  std::ranges::fill(terms, 0);
  for (std::size_t feature = 0, column = 0; feature < model_.basis.size(); ++feature) {
    for (const std::size_t column_end = column + model_.basis[feature].size(); column < column_end;
         ++column) {
      const double s = model_.machine.support_vectors[column][vector_index];
      for (std::size_t row = begin; row < end; ++row) {
        const double x = expanded_[column][row];
        terms[feature * stride + row - begin] +=
            kernel.gamma * (kernel.is_rbf() ? (x - s) * (x - s) : x * s);
      }
    }
  }
}

Explanation compute_kernel_machine_shap(const KernelModel& model, const Matrix& rows,
                                        const Matrix& background) {
  constexpr std::size_t block_size = KernelMachineShapBlock::block_size;
  const KernelMachine& machine = model.machine;
  const std::size_t feature_count = rows.columns.size();
  const KernelTermEvaluator row_evaluator(model, rows), background_evaluator(model, background);
  const auto points =
      make_quadrature(machine.kernel.is_rbf() ? feature_count : machine.kernel.degree);
  Explanation explanation{fmt::format("exact, against {} background rows", background.row_count),
                          stats::Moments::compute(model.predict(background)).mean};
  explanation.contributions.assign(feature_count, std::vector<double>(rows.row_count));
  parallel_for_blocks(rows.row_count, block_size, [&](std::size_t begin, std::size_t end) {
    std::vector<double> row_terms(feature_count * block_size),
        background_terms(feature_count * background.row_count), shap_values = row_terms;
    for (std::size_t vector_index = 0; vector_index < machine.coefficients.size(); ++vector_index) {
      row_evaluator.compute_terms(vector_index, begin, end, block_size, row_terms);
      background_evaluator.compute_terms(vector_index, 0, background.row_count,
                                         background.row_count, background_terms);
      const KernelMachineShapBlock shap_block{
          row_terms, background_terms, machine.coefficients[vector_index] / background.row_count};
      machine.kernel.is_rbf()
          ? add_rbf_shap_values(shap_block, points, shap_values.data())
          : add_polynomial_shap_values(shap_block, machine.kernel, points, shap_values.data());
    }
    for (std::size_t feature = 0; feature < feature_count; ++feature)
      std::copy_n(&shap_values[feature * block_size], end - begin,
                  &explanation.contributions[feature][begin]);
  });
  return explanation;
}

}  // namespace thalweg::ml
