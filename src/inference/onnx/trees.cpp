#include <algorithm>

#include "base/sequence.hpp"
#include "inference/onnx/stages.hpp"

namespace thalweg::inference::onnx {
namespace {

// Encodes each categorical split of one input as a 0/1 feature, where 1 goes right. This avoids
// TreeEnsemble's set splits, for which runtimes copy the subtree once per set member.
struct CategoryIndicators {
  std::map<std::pair<ml::CategorySet, bool>, std::int64_t> feature_by_split;
  std::size_t category_count = 0;

  Tensor compute(const Tensor& input, Integers& features) const {
    // The codes are the categories in any set, then one for all other categories, then one for NaN.
    const std::int64_t split_count = feature_by_split.size(), code_count = category_count + 2;
    std::vector<std::uint8_t> goes_right(code_count * split_count, 1);
    for (std::size_t i = 0; const auto& [split, feature] : feature_by_split) {
      for (const std::uint32_t category : split.first) goes_right[category * split_count + i] = 0;
      goes_right[(code_count - 1) * split_count + i++] = !split.second;
      features.push_back(feature);
    }
    const Tensor code = where(is_nan(input), code_count - 1, minimum(input, code_count - 2));
    return cast(
        gather_constant(Constant(goes_right, {code_count, split_count}), reshape(code, {-1})),
        DataType::float64);
  }
};

// Builds one TreeEnsemble operator. Its leaves are scalars, so a tree is added once per output.
class TreeEnsembleBuilder {
 public:
  explicit TreeEnsembleBuilder(const FeatureTensors& rows)
      : rows_(rows), feature_count_(rows.columns.size()) {}

  void add_tree(const ml::Tree& tree, std::size_t output, std::size_t target) {
    roots_.push_back(thresholds_.size());
    Integers node_ids;
    std::int64_t next_split = thresholds_.size();
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
      node_ids.push_back(tree.nodes[i].is_leaf() ? std::ssize(leaf_values_) : next_split++);
      if (tree.nodes[i].is_leaf()) add_leaf(tree.value(i, output), target);
    }
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
      const ml::Node& node = tree.nodes[i];
      if (node.is_leaf()) continue;
      const std::size_t left = i + node.left_offset;
      add_split(tree, node);
      left_.add_tree(node_ids[left], tree.nodes[left].is_leaf());
      right_.add_tree(node_ids[left + 1], tree.nodes[left + 1].is_leaf());
    }
    if (tree.nodes.size() > 1) return;
    // TreeEnsemble requires at least one split per tree.
    add_split(tree, tree.nodes[0]);
    add_leaf(tree.value(0, output), target);
    left_.add_tree(node_ids[0], true);
    right_.add_tree(node_ids[0] + 1, true);
  }

  // Returns the sums of the leaf values, one column per target.
  Tensor build_operator(std::int64_t target_count) {
    if (roots_.empty()) add_tree({.nodes = {{}}, .values = {0}}, 0, 0);
    const Tensor table = append_indicator_columns();
    return op(
        "TreeEnsemble", {table},
        {{"n_targets", target_count},
         {"tree_roots", roots_},
         {"nodes_featureids", features_},
         {"nodes_modes", Constant(std::vector<std::uint8_t>(features_.size()))},  // x <= split
         {"nodes_splits", Constant(thresholds_)},
         {"nodes_missing_value_tracks_true", default_left_},
         {"nodes_truenodeids", left_.node_ids},
         {"nodes_trueleafs", left_.are_leaves},
         {"nodes_falsenodeids", right_.node_ids},
         {"nodes_falseleafs", right_.are_leaves},
         {"leaf_targetids", leaf_targets_},
         {"leaf_weights", Constant(leaf_values_)}});
  }

 private:
  struct Children {
    Integers node_ids, are_leaves;

    void add_tree(std::int64_t node_id, bool is_leaf) {
      node_ids.push_back(node_id);
      are_leaves.push_back(is_leaf);
    }
  };

  void add_leaf(double value, std::size_t target) {
    leaf_values_.push_back(value);
    leaf_targets_.push_back(target);
  }

  void add_split(const ml::Tree& tree, const ml::Node& node) {
    default_left_.push_back(node.default_left);
    thresholds_.push_back(node.category_set == 0 ? node.threshold : 0.5);
    if (node.category_set == 0) return features_.push_back(node.feature);
    const ml::CategorySet& set = tree.category_sets[node.category_set - 1];
    CategoryIndicators& input_indicators = indicators_[node.feature];
    const auto [split, is_new] =
        input_indicators.feature_by_split.try_emplace({set, node.default_left}, feature_count_);
    feature_count_ += is_new;
    if (!set.empty())
      input_indicators.category_count =
          std::max<std::size_t>(input_indicators.category_count, set.back() + 1);
    features_.push_back(split->second);
  }

  // Returns the feature matrix with the indicator columns appended, and renumbers `features_` from
  // creation order to column order.
  Tensor append_indicator_columns() {
    std::vector<Tensor> blocks{rows_.matrix};
    Integers creation_ids(rows_.columns.size()), column_by_id(feature_count_);
    std::iota(creation_ids.begin(), creation_ids.end(), 0);
    for (const auto& [input, input_indicators] : indicators_)
      blocks.push_back(input_indicators.compute(rows_.columns[input], creation_ids));
    for (std::size_t index = 0; index < creation_ids.size(); ++index)
      column_by_id[creation_ids[index]] = index;
    features_ = gather(column_by_id, features_);
    return concat_columns(blocks);
  }

  const FeatureTensors& rows_;
  std::int64_t feature_count_;
  std::map<std::uint32_t, CategoryIndicators> indicators_;
  Integers roots_, features_, default_left_, leaf_targets_;
  Children left_, right_;
  std::vector<double> thresholds_, leaf_values_;
};

// Returns `width` sums per row. The outputs of `groups` fill the last columns.
Tensor sum_tree_groups(std::span<const ml::TreeGroup> groups, const FeatureTensors& rows,
                       std::size_t width = 1) {
  TreeEnsembleBuilder trees(rows);
  std::vector<double> bases;
  for (const ml::TreeGroup& group : groups) bases.append_range(group.base_scores);
  std::size_t target = width - bases.size();
  bases.insert(bases.begin(), target, 0);
  for (const ml::TreeGroup& group : groups) {
    for (std::size_t output = 0; output < group.base_scores.size(); ++output, ++target) {
      for (const ml::Tree& tree : group.trees) trees.add_tree(tree, output, target);
    }
  }
  return trees.build_operator(width) + rows.matrix.graph->add_constant(Constant(bases));
}

// Returns the smallest tree prediction whose cumulative weight reaches half the total.
Tensor compute_weighted_median(const ml::Ensemble& ensemble, const FeatureTensors& rows) {
  const std::vector<ml::Tree>& source_trees = ensemble.groups[0].trees;
  TreeEnsembleBuilder trees(rows);
  for (std::size_t i = 0; i < source_trees.size(); ++i) trees.add_tree(source_trees[i], 0, i);
  const Tensor values = trees.build_operator(source_trees.size()),
               ascending = sort_per_row(values, source_trees.size());
  const std::vector<double> tree_weights(ensemble.tree_weights.begin(),
                                         ensemble.tree_weights.end());
  const Tensor cumulative_weights =
      op("CumSum", {gather_constant(Constant(tree_weights), get_sort_indices(ascending)),
                    make_int64_constant(values, {1})});
  const Tensor is_below_half =
      cast(cumulative_weights < ensemble.get_majority_weight(), DataType::float64);
  return op("GatherElements", {ascending, cast(sum_per_row(is_below_half), DataType::int64)},
            {{"axis", 1}});
}

}  // namespace

Tensor predict_trees(const ml::Ensemble& ensemble, const FeatureTensors& rows) {
  if (ensemble.aggregation == ml::Ensemble::Aggregation::weighted_median)
    return compute_weighted_median(ensemble, rows);
  const std::span<const ml::TreeGroup> groups = ensemble.groups;
  return (ensemble.task_type() == ml::TaskType::classification
              ? sum_tree_groups(groups, rows, ensemble.class_count)
              : sum_tree_groups(groups.first(1), rows)) /
         ensemble.get_divisor();
}

DistributionTensors predict_distribution(const ml::Ensemble& ensemble, const FeatureTensors& rows) {
  const Tensor parameters = sum_tree_groups(ensemble.groups, rows, 2);
  return {select_column(parameters, 0), select_column(parameters, 1),
          ensemble.aggregation == ml::Ensemble::Aggregation::log_normal};
}

}  // namespace thalweg::inference::onnx
