#pragma once

#include <functional>
#include <vector>

#include "base/random.hpp"
#include "pipeline/model.hpp"

namespace thalweg::pipeline {

// Returns each feature's fraction of the total split gain; NaN if the model is not a tree ensemble.
std::vector<double> compute_gain_importances(const Model& model);

// Returns, for each feature, the increase in `compute_error` on `rows` when the feature's values
// are permuted, averaged over three permutations.
std::vector<double> compute_permutation_importances(
    const Model& model, const Matrix& rows,
    const std::function<double(const ml::PredictionBatch&)>& compute_error, Random random);

}  // namespace thalweg::pipeline
