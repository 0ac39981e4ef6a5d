// Wrappers of libsvm's solvers. Features must have no missing values, and should have similar
// scales.
#pragma once

#include <span>

#include "ml/predictors/kernel.hpp"

namespace thalweg::ml {

// Fits epsilon-SVR: the loss is `cost` times the amount by which an absolute error exceeds
// `epsilon`.
KernelMachine fit_support_vector_regression(const Matrix& features, std::span<const double> target,
                                            Kernel kernel, double cost, double epsilon);

// Returns a machine that predicts scikit-learn's decision function. It is negative for the
// outliers, a fraction of about `nu` of the rows.
KernelMachine fit_one_class_svm(const Matrix& features, Kernel kernel, double nu);

}  // namespace thalweg::ml
