#include "ml/tree/grow/column_sampler.hpp"

#include <algorithm>

#include "base/sequence.hpp"

namespace thalweg::ml {

ColumnSampler::ColumnSampler(std::size_t feature_count, ColumnSampling sampling, bool random_order)
    : sampling_(sampling),
      random_order_(random_order),
      allowed_features_(make_indices(feature_count)) {}

std::size_t ColumnSampler::compute_sample_size(std::size_t available_count, double fraction) const {
  // The 1e-9 prevents 3/7 of 7 features from rounding down to 2.
  const auto requested_count =
      static_cast<std::size_t>(fraction * available_count + sampling_.rounding_offset + 1e-9);
  return std::clamp<std::size_t>(requested_count, 1, available_count);
}

void ColumnSampler::subsample_features(std::vector<FeatureIndex>& features, double fraction,
                                       Random& random) const {
  if (fraction >= 1) return;
  random.sample_without_replacement(features, compute_sample_size(features.size(), fraction));
  std::ranges::sort(features);
}

std::span<const FeatureIndex> ColumnSampler::sample_for_tree(Random& random) {
  level_features_.clear();
  tree_features_ = allowed_features_;
  subsample_features(tree_features_, sampling_.per_tree, random);
  return tree_features_;
}

std::span<const FeatureIndex> ColumnSampler::sample_for_level(std::size_t depth, Random& random) {
  if (sampling_.per_level >= 1) return tree_features_;
  while (level_features_.size() <= depth)
    subsample_features(level_features_.emplace_back(tree_features_), sampling_.per_level, random);
  return level_features_[depth];
}

ColumnSampler::NodeFeatures ColumnSampler::sample_for_node(std::size_t depth, Random& random) {
  const std::span<const FeatureIndex> level_features = sample_for_level(depth, random);
  if (sampling_.per_node >= 1 && !random_order_) return {level_features, {}};
  node_features_.assign(level_features.begin(), level_features.end());
  random.shuffle(node_features_);
  const std::span sampled =
      std::span(node_features_)
          .first(compute_sample_size(node_features_.size(), sampling_.per_node));
  if (!random_order_) std::ranges::sort(sampled);
  return {sampled,
          std::span(node_features_)
              .subspan(sampling_.resample_if_constant ? sampled.size() : node_features_.size())};
}

}  // namespace thalweg::ml
