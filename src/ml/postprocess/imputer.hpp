#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ml/predictors/linear.hpp"

namespace thalweg::ml {

// Replaces a missing numeric feature by its conditional mean given the row's other features, under
// a multivariate normal distribution of the standardized features.
struct Imputer {
  std::vector<std::size_t> features;  // The indices of the model features that it covers.
  // For each covered feature: the transform to a variable of mean 0, and the range of imputed
  // values.
  std::vector<LinearTerm> terms;
  std::vector<std::vector<double>> precision;  // The inverse covariance of those variables.
  // For each variable: the change in the prediction per unit, in standard deviations of the
  // model's error; for classes, in probits. All are 0 until the imputer is calibrated.
  std::vector<double> sensitivities;

  // Replaces each NaN in `values`, which has one value per covered feature. Returns the factor by
  // which the imputation error widens the row's prediction interval, or divides its logits.
  double impute(std::span<double> values) const;
};

// Feature rows after imputation. Columns without missing values are shared with `source`.
struct ImputedRows {
  // Row i is imputed by `imputers[i]`, or by `imputers[0]` if there is only one.
  ImputedRows(const Matrix& source, std::span<const Imputer* const> imputers);
  ImputedRows(ImputedRows&&) = default;
  ImputedRows& operator=(ImputedRows&&) = default;

  double get_error_factor(std::size_t row) const {
    return error_factors.empty() ? 1 : error_factors[row];
  }

  Matrix matrix;
  // One per feature; empty if `matrix` shares the column.
  std::vector<std::vector<double>> copies;
  std::vector<double> error_factors;  // For each row; empty if nothing was imputed.
};

}  // namespace thalweg::ml
