#include "ml/unsupervised/coordinates.hpp"

#include "base/sequence.hpp"

namespace thalweg::ml {

SampleMatrix gather_samples(const SampleMatrix& matrix,
                            std::span<const std::uint32_t> sample_indices) {
  return map_to_vector(matrix, [&](const std::vector<double>& variable) {
    return gather(variable, sample_indices);
  });
}

}  // namespace thalweg::ml
