#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace thalweg {

// A non-owning, column-major view of feature values. A category is stored as its index, and a
// missing value as NaN.
struct Matrix {
  std::size_t row_count = 0;
  std::vector<const double*> columns;

  static Matrix from_columns(std::span<const std::vector<double>> columns) {
    Matrix matrix{.row_count = columns.empty() ? 0 : columns[0].size()};
    for (const std::vector<double>& column : columns) matrix.columns.push_back(column.data());
    return matrix;
  }

  bool has_missing() const {
    return std::ranges::any_of(columns, [&](const double* column) {
      return std::any_of(column, column + row_count,
                         [](double value) { return std::isnan(value); });
    });
  }
};

}  // namespace thalweg
