#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "base/sequence.hpp"
#include "base/subsample.hpp"

namespace thalweg {

// Returns the ascending indices of at most `max_count` values, spread over `values` and including
// the first, last, minimum and maximum.
inline std::vector<std::size_t> downsample(std::span<const double> values, std::size_t max_count) {
  if (values.size() <= max_count) return {std::from_range, make_indices(values.size())};
  // Keep the first, last, minimum and maximum values, and a subsample of the others.
  const auto [min_iterator, max_iterator] = std::ranges::minmax_element(values);
  std::vector<std::size_t> kept(std::from_range,
                                subsample(values.size(), std::max<std::size_t>(max_count, 4) - 4));
  kept.insert(kept.end(),
              {0, values.size() - 1, static_cast<std::size_t>(min_iterator - values.begin()),
               static_cast<std::size_t>(max_iterator - values.begin())});
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

}  // namespace thalweg
