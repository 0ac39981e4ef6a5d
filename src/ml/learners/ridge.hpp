#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::ml {

struct Ridge {
  double intercept = 0;
  std::vector<double> coefficients;

  std::vector<double> predict(std::span<const std::vector<double>> columns) const;
};

// Minimizes the squared error plus `penalty` times the sum of squared coefficients. If `penalty` is
// nullopt, it is selected by generalized cross-validation (Golub, Heath and Wahba 1979). `weights`
// may be empty.
Ridge fit_ridge(std::span<const std::vector<double>> columns, std::span<const double> target,
                std::span<const double> weights, std::optional<double> penalty);

// Minimizes the log loss plus `penalty` / 2 times the sum of squared coefficients. Returns one fit
// per output of the loss.
std::vector<Ridge> fit_logistic(std::span<const std::vector<double>> columns,
                                const TrainingSet& data, double penalty);

}  // namespace thalweg::ml
