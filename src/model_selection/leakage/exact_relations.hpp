// Detects target leakage from features that were computed from the target, such as a load
// (concentration times flow). The correlation may be weak, but such a feature reproduces the target
// to within rounding, alone or with one other feature.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace thalweg::model_selection {

struct ExactRelation {
  std::size_t feature;
  std::optional<std::size_t> other_feature;
};

// Returns the relations that are sums, products, ratios, powers or removal fractions, or that have
// a factor varying smoothly with the other feature, as oxygen saturation does with temperature. The
// columns may have missing values.
std::vector<ExactRelation> find_exact_relations(std::span<const std::vector<double>> features,
                                                std::span<const double> target);

}  // namespace thalweg::model_selection
