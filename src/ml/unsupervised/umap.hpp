// UMAP (McInnes, Healy and Melville 2018): a two-dimensional embedding that preserves nearest
// neighbours. It uses Euclidean distances and the default min_dist of 0.1.
#pragma once

#include <cstddef>
#include <vector>

#include "base/random.hpp"
#include "ml/unsupervised/coordinates.hpp"

namespace thalweg::ml {

struct Embedding {
  std::vector<float> x, y;
};

// Requires at least two variables, three samples and no missing values. As in umap-learn,
// `neighbour_count` includes the sample itself. The time is quadratic in the sample count.
Embedding compute_umap(const SampleMatrix& samples, std::size_t neighbour_count, Random random);

}  // namespace thalweg::ml
