#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.hpp"

namespace thalweg {

// Returns at most `max_count` of the indices 0 to `count` - 1, ascending: one drawn at random from
// each of `max_count` equal strata. The sample spans the record as a fixed stride would, but
// cannot alias with interleaved stations or a daily cycle.
inline std::vector<std::uint32_t> subsample(std::size_t count, std::size_t max_count,
                                            Random random = Random(0)) {
  std::vector<std::uint32_t> sample(std::min(count, max_count));
  const double stride = static_cast<double>(count) / sample.size();
  for (std::size_t stratum = 0; stratum < sample.size(); ++stratum) {
    // A stratum may share its first index with the previous one. Deville's rule draws that index
    // at most once, and with the same probability as any other.
    const double begin = stratum * stride, end = begin + stride;
    const std::size_t shared_index = stratum * count / sample.size();
    const double previous_overlap = std::max(begin - shared_index, 0.0);
    const bool is_taken = stratum > 0 && sample[stratum - 1] == shared_index;
    const bool draws_shared =
        !is_taken && random.uniform() * (stride - previous_overlap) <= 1 - previous_overlap;
    const auto other_index =
        static_cast<std::size_t>(shared_index + 1 + random.uniform() * (end - shared_index - 1));
    sample[stratum] =
        std::min(draws_shared ? shared_index : other_index, count - (sample.size() - stratum));
  }
  return sample;
}

}  // namespace thalweg
