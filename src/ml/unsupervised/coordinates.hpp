#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace thalweg::ml {

// Column-major: one vector per variable, each with one value per sample.
using SampleMatrix = std::vector<std::vector<double>>;

SampleMatrix gather_samples(const SampleMatrix& matrix,
                            std::span<const std::uint32_t> sample_indices);

}  // namespace thalweg::ml
