#pragma once

#include <cstddef>

#include "ml/learners/learner.hpp"
#include "ml/tree/tree_params.hpp"

namespace thalweg::ml {

// Returns an ensemble that averages `tree_count` trees. Each tree is grown on a bootstrap sample of
// `draw_count` rows, or on all rows if `draw_count` is 0.
Ensemble grow_forest(const TrainingSet& data, const TreeParams& params, std::size_t tree_count,
                     std::size_t draw_count, Random random);

}  // namespace thalweg::ml
