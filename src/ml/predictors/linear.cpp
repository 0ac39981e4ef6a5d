#include "ml/predictors/linear.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"

namespace thalweg::ml {

double LinearTerm::evaluate(double x) const {
  if (!category_effects.empty()) {
    return x >= 0 && x < category_effects.size() ? category_effects[static_cast<std::size_t>(x)]
                                                 : category_effects.back();
  }
  if (std::isnan(x)) return 0;
  const double clamped = std::min(std::max(x, min_value), max_value);
  return slope * ((is_log ? std::log(clamped) : clamped) - offset);
}

std::size_t count_basis_terms(const BasisExpansion& basis) {
  std::size_t count = 0;
  for (const std::vector<LinearTerm>& feature_terms : basis) count += feature_terms.size();
  return count;
}

std::vector<std::vector<double>> expand_basis(const BasisExpansion& basis, const Matrix& features) {
  std::vector<std::vector<double>> columns;
  for (std::size_t feature = 0; feature < basis.size(); ++feature) {
    for (const LinearTerm& term : basis[feature]) {
      columns.push_back(map_to_vector(std::span(features.columns[feature], features.row_count),
                                      [&](double x) { return term.evaluate(x); }));
    }
  }
  return columns;
}

std::vector<double> LinearModel::predict(const Matrix& features) const {
  std::vector<double> raw;
  for (std::size_t row = 0; row < features.row_count; ++row) {
    for (const auto& [intercept, terms] : outputs) {
      double& total = raw.emplace_back(intercept);
      for (std::size_t feature = 0; feature < terms.size(); ++feature)
        total += terms[feature].evaluate(features.columns[feature][row]);
    }
  }
  return raw;
}

bool LinearModel::is_valid(std::size_t feature_count, std::size_t class_count) const {
  return outputs.size() == std::max<std::size_t>(class_count, 1) &&
         std::ranges::all_of(outputs, [&](const LinearOutput& output) {
           return output.terms.size() == feature_count;
         });
}

}  // namespace thalweg::ml
