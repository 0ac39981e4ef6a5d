// Brute-force nearest neighbour search with SIMD. With the 10 to 100 variables of a monitoring
// table, a k-d tree would also visit most pairs.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "base/parallel.hpp"
#include "ml/unsupervised/umap/stages.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/unsupervised/umap/neighbours.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, lane_group_size> d;

HWY_INLINE void insert_neighbour(std::vector<Neighbour>& nearest, Neighbour candidate) {
  auto position = nearest.end() - 1;
  if (candidate.distance >= position->distance) return;
  for (; position != nearest.begin() && candidate.distance < position[-1].distance; --position)
    *position = position[-1];
  *position = candidate;
}

// Updates `nearest`, the neighbours of `sample` by squared distance, with the samples in [begin,
// end).
void search(const float* groups, std::size_t variable_count, std::uint32_t sample,
            std::uint32_t begin, std::uint32_t end, std::vector<Neighbour>& nearest) {
  const auto get_values = [&](std::size_t index) {
    return groups + (index - index % lane_group_size) * variable_count + index % lane_group_size;
  };
  const float* query_values = get_values(sample);
  for (std::uint32_t first = begin; first < end; first += hn::Lanes(d)) {
    const float* other_values = get_values(first);
    auto squared_distances = hn::Zero(d);
    for (std::size_t offset = 0; offset < variable_count * lane_group_size;
         offset += lane_group_size) {
      const auto difference =
          hn::LoadU(d, other_values + offset) - hn::Set(d, query_values[offset]);
      squared_distances += difference * difference;
    }
    if (hn::AllFalse(d, squared_distances < hn::Set(d, nearest.back().distance))) continue;
    std::array<float, lane_group_size> lanes{};
    hn::StoreU(squared_distances, d, lanes.data());
    for (std::uint32_t other = first; other < std::min<std::size_t>(first + hn::Lanes(d), end);
         ++other) {
      if (other != sample) insert_neighbour(nearest, {lanes[other - first], other});
    }
  }
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(search);

namespace {

// A block of reference samples stays in the cache while a block of queries is compared with it.
constexpr std::size_t query_block_size = 64, reference_block_size = 256;

// Returns the values indexed by lane group, then by variable, then by lane.
std::vector<float> interleave_samples(const SampleMatrix& samples) {
  const std::size_t sample_count = samples[0].size(), variable_count = samples.size();
  std::vector<float> groups((sample_count + lane_group_size) * variable_count);
  for (std::size_t variable = 0; variable < variable_count; ++variable) {
    for (std::size_t i = 0; i < sample_count; ++i) {
      const std::size_t lane = i % lane_group_size;
      groups[(i - lane) * variable_count + variable * lane_group_size + lane] =
          samples[variable][i];
    }
  }
  return groups;
}

}  // namespace

NeighbourLists find_nearest_neighbours(const SampleMatrix& samples, std::size_t count) {
  const std::vector<float> groups = interleave_samples(samples);
  const Neighbour sentinel{std::numeric_limits<float>::infinity(), 0};
  NeighbourLists neighbours(samples[0].size(), std::vector(count, sentinel));
  parallel_for_blocks(neighbours.size(), query_block_size, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = 0; first < neighbours.size(); first += reference_block_size) {
      const std::size_t last = std::min(first + reference_block_size, neighbours.size());
      for (std::size_t i = begin; i < end; ++i)
        HWY_DYNAMIC_DISPATCH(search)(groups.data(), samples.size(), i, first, last, neighbours[i]);
    }
  });
  for (std::vector<Neighbour>& nearest : neighbours) {
    for (Neighbour& neighbour : nearest) neighbour.distance = std::sqrt(neighbour.distance);
  }
  return neighbours;
}

}  // namespace thalweg::ml
#endif
