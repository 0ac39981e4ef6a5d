#pragma once

#include <string>
#include <vector>

#include "ml/predictors/ensemble.hpp"
#include "ml/predictors/kernel.hpp"
#include "ml/predictors/linear.hpp"

namespace thalweg::ml {

// A weighted mean of regression models that share one target scale.
struct Blend {
  // A member's prediction is the sum of its non-empty components.
  struct Member {
    std::string name;
    double weight = 0;
    LinearModel linear;
    KernelModel kernel;
    Ensemble trees;

    bool has_linear() const { return !linear.outputs.empty(); }
    bool has_kernel() const { return !kernel.basis.empty(); }
    bool has_trees() const { return !trees.groups.empty(); }
    std::vector<double> predict(const Matrix& features) const;
  };

  std::vector<Member> members;

  // Returns one prediction per row. If `ensemble_stddevs` is not null, appends to it each row's
  // standard deviation over the nonlinear members, if there are at least two.
  std::vector<double> predict(const Matrix& features,
                              std::vector<double>* ensemble_stddevs = nullptr) const;
  bool is_valid(std::size_t feature_count, std::size_t class_count) const;
};

}  // namespace thalweg::ml
