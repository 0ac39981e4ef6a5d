#include <Eigen/Eigenvalues>

#include "ml/unsupervised/umap/stages.hpp"

namespace thalweg::ml {
namespace {

// The side of the square that the layout's forces assume, and a jitter that separates duplicates.
constexpr double initial_embedding_extent = 10, initial_jitter = 1e-3;

std::vector<float> scale_component(const Eigen::VectorXd& component, Random& random) {
  const double min_value = component.minCoeff(), range = component.maxCoeff() - min_value;
  std::vector<float> coordinates;
  for (const double value : component)
    coordinates.push_back((range > 0 ? initial_embedding_extent * (value - min_value) / range : 0) +
                          initial_jitter * random.uniform());
  return coordinates;
}

}  // namespace

Embedding initialize_embedding(const SampleMatrix& samples, Random random) {
  const Eigen::Index sample_count = samples[0].size(), variable_count = samples.size();
  Eigen::MatrixXd centred(sample_count, variable_count);
  for (Eigen::Index i = 0; i < variable_count; ++i) {
    const Eigen::Map<const Eigen::ArrayXd> values(samples[i].data(), sample_count);
    centred.col(i) = values - values.mean();
  }
  // Use lazyProduct, because a blocked product's summation order depends on the CPU's cache sizes.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      centred.transpose().lazyProduct(centred));
  const auto compute_component = [&](Eigen::Index rank) {
    return scale_component(centred.lazyProduct(solver.eigenvectors().col(variable_count - rank)),
                           random);
  };
  return {compute_component(1), compute_component(2)};
}

}  // namespace thalweg::ml
