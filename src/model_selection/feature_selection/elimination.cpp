// Recursive feature elimination with an incrementally updated random forest. Each tree keeps its
// bootstrap sample and considers every feature at every split, so removing a feature only changes
// the subtrees whose root splits on it. Only those subtrees are regrown. The removed feature is the
// least important one, so they are usually small.
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/learners/cart.hpp"
#include "ml/learners/row_sampling.hpp"
#include "model_selection/feature_selection/selection.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::size_t rfe_tree_count = 100;

struct EliminationWorkspace {
  EliminationWorkspace(const ml::BinnedFeatures& features, const ml::TreeParams& params,
                       const ml::TrainingSet& data)
      : impurity(data), grower(features, params), gradients(impurity.make_gradients()) {}

  ml::ImpurityCriterion impurity;
  ml::NodewiseGrower grower;
  ml::Gradients gradients;
};

class IncrementalTree {
 public:
  IncrementalTree(const ml::TrainingSet& data, Random random) : random_(random), nodes_(1) {
    const std::vector<double> counts =
        ml::draw_bootstrap_counts(data.row_count(), data.row_count(), {}, random_);

    for (RowIndex row = 0; row < data.row_count(); ++row) {
      if (counts[row] > 0) bootstrap_rows_.push_back({counts[row], row, 0});
    }
  }

  void grow(EliminationWorkspace& workspace) { regrow(bootstrap_rows_, workspace); }

  void remove_feature(ml::FeatureIndex feature, EliminationWorkspace& workspace) {
    // For each node, the root of the pruned subtree that contains it, or the node itself.
    std::vector<std::uint32_t> subtree_roots = make_indices(nodes_.size());
    std::vector<bool> is_pruned(nodes_.size());
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
      const SplitNode split = nodes_[node];
      if (split.left == 0 || (!is_pruned[node] && split.feature != feature)) continue;
      is_pruned[node] = is_pruned[split.left] = is_pruned[split.left + 1] = true;
      subtree_roots[split.left] = subtree_roots[split.left + 1] = subtree_roots[node];
      nodes_[node] = {};
    }
    auto pruned_rows = std::ranges::partition(
        bootstrap_rows_, [&](const BootstrapRow& row) { return !is_pruned[row.leaf]; });
    for (BootstrapRow& row : pruned_rows) row.leaf = subtree_roots[row.leaf];
    std::ranges::sort(pruned_rows, {},
                      [](const BootstrapRow& row) { return std::pair(row.leaf, row.row); });
    for (auto begin = pruned_rows.begin(); begin != pruned_rows.end();) {
      const auto end =
          std::ranges::upper_bound(begin, pruned_rows.end(), begin->leaf, {}, &BootstrapRow::leaf);
      regrow({std::exchange(begin, end), end}, workspace);
    }
  }

  void add_importances(std::vector<double>& importances) const {
    double total_gain = 0;
    for (const SplitNode& split : nodes_) total_gain += split.gain;
    for (const SplitNode& split : nodes_)
      importances[split.feature] += total_gain > 0 ? split.gain / total_gain / rfe_tree_count : 0;
  }

 private:
  struct SplitNode {
    double gain = 0;
    ml::FeatureIndex feature = 0;
    std::uint32_t left = 0;  // 0 in a leaf.
  };
  struct BootstrapRow {
    double count;
    RowIndex row;
    std::uint32_t leaf;
  };

  // Grows a subtree in place of a leaf. `rows` must be exactly the rows of that leaf.
  void regrow(std::span<BootstrapRow> rows, EliminationWorkspace& workspace) {
    workspace.gradients.sampled_rows = map_to_vector(rows, &BootstrapRow::row);
    for (const BootstrapRow& row : rows)
      workspace.impurity.set_gradients(row.row, row.count, workspace.gradients);
    const ml::Tree subtree = workspace.grower.grow(workspace.gradients, random_);
    const auto to_node_index = [root = rows.front().leaf,
                                index_offset = nodes_.size() - 1](std::size_t node) {
      return static_cast<std::uint32_t>(node == 0 ? root : index_offset + node);
    };
    nodes_.resize(nodes_.size() + subtree.nodes.size() - 1);
    for (std::size_t i = 0; i < subtree.nodes.size(); ++i) {
      const ml::Node& node = subtree.nodes[i];
      if (!node.is_leaf())
        nodes_[to_node_index(i)] = {std::max(node.gain, 0.0), node.feature,
                                    to_node_index(i + node.left_offset)};
    }
    for (BootstrapRow& row : rows)
      row.leaf = to_node_index(workspace.grower.get_sampled_leaf_indices()[row.row]);
  }

  Random random_;
  std::vector<SplitNode> nodes_;
  std::vector<BootstrapRow> bootstrap_rows_;
};

}  // namespace

std::vector<FeatureRank> eliminate_recursively(const ml::TrainingSet& data, std::size_t keep_count,
                                               Random random) {
  const ml::TreeParams params = ml::CartParams{}.make_tree_params(data);
  const ml::BinnedFeatures features(data.features, params.binning, params.limits,
                                    ml::BinnedFeatures::Layout::sorted_rows);
  tbb::enumerable_thread_specific<EliminationWorkspace> workspaces(
      std::cref(features), std::cref(params), std::cref(data));
  std::vector<IncrementalTree> forest =
      map_to_vector(make_indices(rfe_tree_count),
                    [&](std::size_t i) { return IncrementalTree(data, random.derive_stream(i)); });
  std::vector<ml::FeatureIndex> remaining = make_indices(data.features.size());
  std::vector<FeatureRank> ranks;  // In order of elimination.
  std::vector<double> importances;
  for (bool is_last = false; !is_last;) {
    data.throw_if_cancelled();
    parallel_for_isolated(forest.size(), [&](std::size_t i) {
      EliminationWorkspace& workspace = workspaces.local();
      workspace.grower.set_allowed_features(remaining);
      ranks.empty() ? forest[i].grow(workspace)
                    : forest[i].remove_feature(ranks.back().feature_index, workspace);
    });
    importances.assign(data.features.size(), 0);
    for (const IncrementalTree& tree : forest) tree.add_importances(importances);
    std::ranges::stable_sort(remaining, std::greater(),
                             [&](ml::FeatureIndex feature) { return importances[feature]; });
    is_last = remaining.size() <= keep_count;
    do {
      ranks.push_back({remaining.back(), importances[remaining.back()]});
      remaining.pop_back();
    } while (is_last && !remaining.empty());
  }
  std::ranges::reverse(ranks);
  return ranks;
}

}  // namespace thalweg::model_selection
