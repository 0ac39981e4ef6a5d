#include "ml/unsupervised/umap.hpp"

#include <algorithm>

#include "ml/unsupervised/umap/stages.hpp"

namespace thalweg::ml {

Embedding compute_umap(const SampleMatrix& samples, std::size_t neighbour_count, Random random) {
  const std::size_t other_count = std::min(neighbour_count, samples[0].size()) - 1;
  const Graph graph = build_fuzzy_graph(find_nearest_neighbours(samples, other_count));
  return optimize_layout(graph, initialize_embedding(samples, random.derive_stream("start")),
                         random.derive_stream("layout"));
}

}  // namespace thalweg::ml
