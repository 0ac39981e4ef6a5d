#include "ml/learners/cart.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "ml/learners/common_options.hpp"

namespace thalweg::ml {
namespace {

// Returns nullopt if `max_features` is invalid. As in scikit-learn, "1" means one feature and "1.0"
// means all features.
std::optional<double> parse_feature_fraction(std::string_view max_features, double feature_count) {
  const std::string normalized = normalize_name(max_features);
  if (normalized == "none" || normalized == "auto") return 1;
  if (normalized == "sqrt") return std::sqrt(feature_count) / feature_count;
  if (normalized == "log2") return std::log2(feature_count) / feature_count;
  const std::optional<double> number = parse_number(normalized);
  if (!number || *number <= 0) return {};
  if (normalized.find_first_of(".e") == std::string::npos) return *number / feature_count;
  return *number <= 1 ? number : std::nullopt;
}

}  // namespace

std::vector<Option> CartParams::append_options(std::vector<Option> learner_options) {
  learner_options.insert(
      learner_options.end(),
      {
          {"max_depth", &limits.max_depth, "Most splits from the root to a leaf.", at_least(1)},
          {"max_leaf_nodes", &limits.max_leaves, "Most leaves; the best split is made first.",
           at_least(2)},
          {"min_samples_split", &limits.min_rows_to_split, "Fewest rows that may be split.",
           at_least(2)},
          {"min_samples_leaf", &limits.min_rows_per_leaf, "Fewest rows in a leaf.", at_least(1)},
          {"max_features", &max_features,
           "Inputs tried at a split: a count, a share, sqrt or log2; auto: all, or sqrt in a "
           "forest of classes."},
          make_non_negative_option("min_impurity_decrease", &min_impurity_decrease,
                                   "Least fall in mean squared error from a split."),
      });
  return learner_options;
}

void CartParams::validate(std::string_view learner_name) const {
  if (parse_feature_fraction(max_features, 2)) return;
  throw_input_error(
      "{}.max_features: \"{}\" is not allowed. Give a count (5), a share (0.5), sqrt or log2.",
      learner_name, max_features);
}

std::size_t CartParams::get_min_rows_to_split() const {
  return std::max<std::size_t>(limits.min_rows_to_split, std::size_t{2} * limits.min_rows_per_leaf);
}

TreeParams CartParams::make_tree_params(const TrainingSet& data) const {
  TreeParams params{
      .growth = limits.max_leaves ? GrowthPolicy::best_first : GrowthPolicy::depth_first,
      .limits = limits,
      .ties = {.threshold_rule = ThresholdTieRule::midpoint, .random_feature_order = true},
      .unseen_missing = {.absent_from_column = MissingDirection::as_mean},
      .categorical = {.unseen_missing = MissingDirection::larger_child},
      .sampling = {.per_node = parse_feature_fraction(max_features, data.features.size()).value(),
                   .resample_if_constant = true}};
  params.limits.min_gain = min_impurity_decrease * data.compute_total_weight();
  params.limits.split_until_pure = true;
  return params;
}

// Rounding the offset to float keeps integer targets exact, so that a row of weight 2 breaks ties
// as two duplicate rows do.
ImpurityCriterion::ImpurityCriterion(const TrainingSet& data)
    : loss_(data),
      target_offset_(data.task_type() == TaskType::regression
                         ? static_cast<float>(data.compute_target_mean())
                         : 0) {}

void ImpurityCriterion::set_gradients(RowIndex row, double weight, Gradients& gradients) const {
  for (std::size_t output = 0; output < loss_.output_count(); ++output) {
    gradients.get_output(output)[row] =
        GradientPair{target_offset_ - loss_.get_label(row, output), 1} * weight;
  }
}

Tree ImpurityCriterion::grow_tree(NodewiseGrower& grower, std::span<const double> weights,
                                  Gradients& gradients, Random& random) const {
  const TrainingSet& data = loss_.data();
  gradients.sampled_rows.resize(data.row_count());
  std::size_t sampled_count = 0;
  for (RowIndex row = 0; row < data.row_count(); ++row) {
    set_gradients(row, weights[row], gradients);
    gradients.sampled_rows[sampled_count] = row;
    sampled_count += weights[row] > 0;
  }
  gradients.sampled_rows.resize(sampled_count);
  Tree tree = grower.grow(gradients, random);

  // A running mean of the raw targets is exact in a leaf whose targets are all equal.
  tree.output_count = std::max<std::size_t>(data.class_count, 1);
  tree.values.assign(tree.nodes.size() * tree.output_count, 0);
  std::vector<double> leaf_weights(tree.nodes.size());
  for (const RowIndex row : gradients.sampled_rows) {
    const std::uint32_t leaf = grower.get_sampled_leaf_indices()[row];
    const double fraction = weights[row] / (leaf_weights[leaf] += weights[row]);
    for (std::size_t output = 0; output < tree.output_count; ++output) {
      double& mean = tree.values[leaf * tree.output_count + output];
      mean += fraction * ((data.task_type() == TaskType::regression ? data.target[row]
                                                                    : data.target[row] == output) -
                          mean);
    }
  }
  return tree;
}

}  // namespace thalweg::ml
