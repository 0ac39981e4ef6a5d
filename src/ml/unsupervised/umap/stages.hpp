#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ml/unsupervised/umap.hpp"

namespace thalweg::ml {

// The number of floats in the widest SIMD vector. Samples are processed in groups of this size, one
// per lane, so that no sum depends on the CPU's vector width.
inline constexpr std::size_t lane_group_size = 16;

struct Neighbour {
  float distance;
  std::uint32_t sample;

  auto operator<=>(const Neighbour&) const = default;
};

// For each sample, its exact `count` nearest other samples, nearest first. Ties go to the lower
// index.
using NeighbourLists = std::vector<std::vector<Neighbour>>;
NeighbourLists find_nearest_neighbours(const SampleMatrix& samples, std::size_t count);

struct Edge {
  std::uint32_t sample;
  float weight;  // At most 1, the weight of the nearest neighbour.
};

// Adjacency lists. Each edge is listed at both endpoints.
using Graph = std::vector<std::vector<Edge>>;
Graph build_fuzzy_graph(const NeighbourLists& neighbours);

// Returns the first two principal components, which preserve the global structure.
Embedding initialize_embedding(const SampleMatrix& samples, Random random);

Embedding optimize_layout(const Graph& graph, const Embedding& initial, Random random);

}  // namespace thalweg::ml
