#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/unsupervised/umap/epoch.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t layout_block_size = 8 * lane_group_size;

// umap-learn's defaults.
int get_epoch_count(std::size_t sample_count) { return sample_count <= 10'000 ? 500 : 200; }

void append_wraparound(std::size_t sample_count, Embedding& embedding) {
  for (std::vector<float>* axis : {&embedding.x, &embedding.y}) {
    axis->resize(sample_count + lane_group_size);
    for (std::size_t i = 0; i < lane_group_size; ++i) (*axis)[sample_count + i] = (*axis)[i];
  }
}

Embedding run_epochs(const Graph& graph, Embedding embedding, Random random) {
  const std::size_t sample_count = graph.size();
  const int epoch_count = get_epoch_count(sample_count);
  append_wraparound(sample_count, embedding);
  Embedding next = embedding;
  for (int epoch_index = 0; epoch_index < epoch_count; ++epoch_index) {
    // Simultaneous updates make neighbours overshoot, so the learning rate decays faster than in
    // umap-learn.
    const float remaining_fraction = 1 - static_cast<float>(epoch_index) / epoch_count,
                learning_rate = remaining_fraction * remaining_fraction;
    const Epoch epoch{graph,       embedding,     next,
                      epoch_index, learning_rate, random.derive_stream(epoch_index)};
    parallel_for_blocks(sample_count, layout_block_size, [&](std::size_t begin, std::size_t end) {
      move_samples(epoch, begin, end);
    });
    std::swap(embedding, next);
    append_wraparound(sample_count, embedding);
  }
  return embedding;
}

float sum_edge_weights(const std::vector<Edge>& edges) {
  float total = 0;
  for (const Edge edge : edges) total += edge.weight;
  return total;
}

}  // namespace

// A lane group's time is set by its sample with the most edges, so samples are sorted by total edge
// weight.
Embedding optimize_layout(const Graph& graph, const Embedding& initial, Random random) {
  const std::vector<float> totals = map_to_vector(graph, sum_edge_weights);
  std::vector<std::uint32_t> order = make_indices(graph.size()), rank = order;
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return totals[i]; });
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  Graph sorted = gather(graph, order);
  for (std::vector<Edge>& edges : sorted) {
    for (Edge& edge : edges) edge.sample = rank[edge.sample];
  }
  const Embedding embedding =
      run_epochs(sorted, {gather(initial.x, order), gather(initial.y, order)}, random);
  return {gather(embedding.x, rank), gather(embedding.y, rank)};
}

}  // namespace thalweg::ml
