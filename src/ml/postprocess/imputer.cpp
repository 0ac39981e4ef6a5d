#include "ml/postprocess/imputer.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/sequence.hpp"

namespace thalweg::ml {

double Imputer::impute(std::span<double> values) const {
  const auto missing = filter_to_vector(make_indices(values.size()),
                                        [&](std::size_t i) { return std::isnan(values[i]); });
  if (missing.empty()) return 1;
  // A term evaluates to 0 for NaN, so missing features add nothing to the products below.
  const auto standardized = map_to_vector(
      make_indices(values.size()), [&](std::size_t i) { return terms[i].evaluate(values[i]); });
  const Eigen::Index count = std::ssize(missing);
  Eigen::MatrixXd block(count, count);
  Eigen::VectorXd products(count), slopes(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    const std::vector<double>& row = precision[missing[i]];
    for (Eigen::Index j = 0; j < count; ++j) block(i, j) = row[missing[j]];
    products[i] = std::inner_product(row.begin(), row.end(), standardized.begin(), 0.0);
    slopes[i] = sensitivities[missing[i]];
  }
  const Eigen::LLT<Eigen::MatrixXd> cholesky(block);
  const Eigen::VectorXd means = cholesky.solve(-products);
  for (Eigen::Index i = 0; i < count; ++i) {
    const LinearTerm& term = terms[missing[i]];
    const double value = means[i] / term.slope + term.offset;
    values[missing[i]] =
        std::min(std::max(term.is_log ? std::exp(value) : value, term.min_value), term.max_value);
  }
  return std::sqrt(1 + slopes.dot(cholesky.solve(slopes)));
}

ImputedRows::ImputedRows(const Matrix& source, std::span<const Imputer* const> imputers)
    : matrix(source) {
  for (const Imputer* imputer : get_unique_values(imputers, std::identity())) {
    for (const std::size_t feature : imputer->features) {
      const std::span column(matrix.columns[feature], matrix.row_count);
      if (column.data() != source.columns[feature] ||
          std::ranges::none_of(column, [](double value) { return std::isnan(value); }))
        continue;
      copies.resize(matrix.columns.size());
      copies[feature].assign(column.begin(), column.end());
      matrix.columns[feature] = copies[feature].data();
    }
  }
  if (copies.empty()) return;
  error_factors.resize(matrix.row_count);
  parallel_for_blocks(matrix.row_count, 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const Imputer& imputer = *imputers[imputers.size() == 1 ? 0 : row];
      auto values = map_to_vector(
          imputer.features, [&](std::size_t feature) { return source.columns[feature][row]; });
      error_factors[row] = imputer.impute(values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::vector<double>& copy = copies[imputer.features[i]]; !copy.empty())
          copy[row] = values[i];
      }
    }
  });
}

}  // namespace thalweg::ml
