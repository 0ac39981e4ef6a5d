#include <algorithm>
#include <cmath>
#include <span>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/unsupervised/umap/stages.hpp"

namespace thalweg::ml {
namespace {

// Weights decay from 1 at the nearest distinct neighbour, with the bandwidth that makes them sum to
// log2 of the neighbourhood size. This normalizes dense and sparse regions.
std::vector<Edge> compute_directed_edges(std::span<const Neighbour> nearest) {
  const auto first_distinct = std::ranges::upper_bound(nearest, 0.0F, {}, &Neighbour::distance);
  if (first_distinct == nearest.end())
    return map_to_vector(nearest, [](Neighbour neighbour) { return Edge{neighbour.sample, 1}; });
  const auto compute_weight = [&](Neighbour neighbour, float bandwidth) {
    return std::exp(-std::max(neighbour.distance - first_distinct->distance, 0.0F) / bandwidth);
  };
  constexpr int bisection_count = 16;
  const float target_sum = std::log2(nearest.size() + 1.0F);
  float min_bandwidth = nearest.back().distance / 1000,
        max_bandwidth = nearest.back().distance * 1000;
  for (int i = 0; i < bisection_count; ++i) {
    const float bandwidth = std::sqrt(min_bandwidth) * std::sqrt(max_bandwidth);
    float sum = 0;
    for (const Neighbour neighbour : nearest) sum += compute_weight(neighbour, bandwidth);
    (sum > target_sum ? max_bandwidth : min_bandwidth) = bandwidth;
  }
  return map_to_vector(nearest, [&](Neighbour neighbour) {
    return Edge{neighbour.sample, compute_weight(neighbour, max_bandwidth)};
  });
}

}  // namespace

// Symmetrizes by fuzzy union: an edge's weight is the probability that either directed edge exists.
Graph build_fuzzy_graph(const NeighbourLists& neighbours) {
  Graph directed(neighbours.size());
  parallel_for_blocks(neighbours.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) directed[i] = compute_directed_edges(neighbours[i]);
  });
  Graph graph = directed;
  for (std::uint32_t from = 0; from < graph.size(); ++from) {
    for (const auto [to, weight] : directed[from]) {
      const auto reverse_edge = std::ranges::find(directed[to], from, &Edge::sample);
      if (reverse_edge == directed[to].end()) {
        graph[to].push_back({from, weight});
      } else {
        graph[to][reverse_edge - directed[to].begin()].weight +=
            weight * (1 - reverse_edge->weight);
      }
    }
  }
  return graph;
}

}  // namespace thalweg::ml
