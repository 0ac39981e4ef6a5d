// One epoch of layout optimization. Each edge is sampled at a rate equal to its weight. A sampled
// edge attracts its sample, and five random negative samples repel it. A sample updates only its
// own position and reads the others from the previous epoch, so the result is the same for any
// vector width and thread count.
#pragma once

#include <cstddef>

#include "ml/unsupervised/umap/stages.hpp"

namespace thalweg::ml {

// Both embeddings have `lane_group_size` padding elements after the last sample. In `previous` the
// padding repeats the first samples.
struct Epoch {
  const Graph& graph;
  const Embedding& previous;
  Embedding& next;
  int index;
  float learning_rate;
  Random random;
};

// `begin` must be a multiple of `lane_group_size`.
void move_samples(const Epoch& epoch, std::size_t begin, std::size_t end);

}  // namespace thalweg::ml
