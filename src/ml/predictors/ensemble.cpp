#include "ml/predictors/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sequence.hpp"
#include "ml/predictors/ensemble_predictor.hpp"

namespace thalweg::ml {
namespace {

bool has_valid_output_count(const Ensemble& ensemble) {
  std::size_t output_count = 0;
  for (const TreeGroup& group : ensemble.groups) {
    const auto has_expected_size = [&](const Tree& tree) {
      return tree.output_count == group.base_scores.size();
    };
    if (group.base_scores.empty() || !std::ranges::all_of(group.trees, has_expected_size))
      return false;
    output_count += group.base_scores.size();
  }
  if (ensemble.task_type() == TaskType::regression)
    return output_count == ensemble.groups.size() &&
           output_count == (ensemble.has_distribution() ? 2U : 1U);
  return ensemble.is_additive() && !ensemble.has_distribution() &&
         (output_count == ensemble.class_count || output_count + 1 == ensemble.class_count);
}

}  // namespace

double bounded_exp(double exponent) { return std::exp(std::min(exponent, 150.0)); }

double log_normal_mean(double location, double log_scale) {
  return bounded_exp(location + bounded_exp(2 * log_scale) / 2);
}

std::vector<double> Ensemble::predict(const Matrix& features) const {
  return EnsemblePredictor(*this, features.row_count).predict(features);
}

double Ensemble::get_divisor() const {
  if (aggregation == Aggregation::weighted_mean)
    return std::reduce(tree_weights.begin(), tree_weights.end());
  return aggregation == Aggregation::mean ? groups[0].trees.size() : 1;
}

std::vector<double> Ensemble::predict_quantile(const Matrix& features, double z_score) const {
  std::vector<double> values = sum_tree_outputs(groups.front(), features);
  const auto compute_quantile = [&](double location, double log_scale) {
    const double value = location + z_score * bounded_exp(log_scale);
    return aggregation == Aggregation::log_normal ? bounded_exp(value) : value;
  };
  std::ranges::transform(values, sum_tree_outputs(groups.back(), features), values.begin(),
                         compute_quantile);
  return values;
}

void Ensemble::truncate_rounds(std::size_t round_count) {
  for (TreeGroup& group : groups) truncate_to(group.trees, round_count);
  truncate_to(tree_weights, round_count);
}

std::int32_t Ensemble::get_majority_weight() const {
  return (std::reduce(tree_weights.begin(), tree_weights.end()) + 1) / 2;
}

std::vector<std::uint32_t> Ensemble::get_used_features() const {
  std::vector<bool> is_used;
  for (const TreeGroup& group : groups) {
    for (const Tree& tree : group.trees) {
      for (const Node& node : tree.nodes) {
        if (node.is_leaf()) continue;
        if (is_used.size() <= node.feature) is_used.resize(node.feature + 1);
        is_used[node.feature] = true;
      }
    }
  }
  std::vector<std::uint32_t> used_features;
  for (std::uint32_t feature = 0; feature < is_used.size(); ++feature) {
    if (is_used[feature]) used_features.push_back(feature);
  }
  return used_features;
}

bool Ensemble::is_valid(std::size_t /*feature_count*/, std::size_t expected_class_count) const {
  if (class_count != expected_class_count || aggregation > Aggregation::weighted_mean ||
      !has_valid_output_count(*this))
    return false;
  const std::size_t tree_count = groups[0].trees.size();
  const bool is_weighted =
      aggregation == Aggregation::weighted_median || aggregation == Aggregation::weighted_mean;
  return (tree_count > 0 || (!is_weighted && aggregation != Aggregation::mean)) &&
         tree_weights.size() == (is_weighted ? tree_count : 0) &&
         std::ranges::all_of(tree_weights, [](std::int32_t weight) { return weight > 0; }) &&
         std::reduce(tree_weights.begin(), tree_weights.end(), std::int64_t{0}) < (1 << 30);
}

}  // namespace thalweg::ml
