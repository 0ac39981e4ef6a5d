// The paired block bootstrap. Errors are serially correlated, so whole blocks of samples are
// resampled, and every model is scored on the same resamples.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/random.hpp"

namespace thalweg::stats {

struct SkillInterval {
  double value, lower, upper;
};

// Returns each sample's zero-based block index. A block spans about the cube root of the number of
// distinct times, and samples with equal times share a block. `times` must be ascending. Each
// missing time counts as distinct, as does every sample if there are fewer than five distinct
// times.
std::vector<std::size_t> assign_time_blocks(std::span<const double> times);

// Returns, for each series in `reference_losses`, the skill 1 - model error / reference error and
// its 95% interval. An error is the mean loss raised to `power`. The bounds are NaN with fewer than
// three blocks.
std::vector<SkillInterval> bootstrap_skill_scores(
    std::span<const double> losses, std::span<const std::vector<double>> reference_losses,
    double power, std::span<const std::size_t> block_indices, Random random);

}  // namespace thalweg::stats
