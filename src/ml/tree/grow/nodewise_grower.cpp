#include "ml/tree/grow/nodewise_grower.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

constexpr int unlimited = std::numeric_limits<int>::max();

// A gain below this fraction of the split's score is rounding error.
constexpr double relative_gain_tolerance = 1e-14;

}  // namespace

NodewiseGrower::NodewiseGrower(const BinnedFeatures& features, const TreeParams& params)
    : features_(features),
      params_(params),
      partitioner_(RowPartitioner::create(features)),
      sampler_(features.feature_count(), params.sampling, params.ties.random_feature_order),
      finder_{features,
              *partitioner_,
              params_,
              {.penalty = params.penalty,
               .min_rows = static_cast<double>(std::max(params.limits.min_rows_per_leaf, 1)),
               .min_hessian = params.limits.min_hessian_per_leaf}},
      leaf_indices_(features.row_count()) {}

Tree NodewiseGrower::grow(Gradients& gradients, Random& random) {
  gradients.quantize();
  gradients_ = &gradients;
  finder_.evaluator.quantizer = gradients.quantizer();
  tree_.nodes.assign(1, {});
  tree_.values.clear();
  tree_.category_sets.clear();
  tree_.output_count = gradients.output_count();

  const Leaf root{.node = 0,
                  .range = partitioner_->begin_tree(gradients, sampler_.sample_for_tree(random)),
                  .is_feature_pruned = std::vector<std::uint8_t>(
                      params_.limits.prune_features ? features_.feature_count() : 0)};
  compute_node_sums(root);
  add_leaf(root, true, random);
  for (int leaf_count = 1; !frontier_.empty(); ++leaf_count) {
    std::pop_heap(frontier_.begin(), frontier_.end());
    const Leaf leaf = std::move(frontier_.back());
    frontier_.pop_back();
    if (leaf_count < params_.limits.max_leaves.value_or(unlimited)) {
      expand_leaf(leaf, leaf_count + 1 == params_.limits.max_leaves, random);
    } else {
      finalize_leaf(leaf);
    }
  }
  return tree_;
}

bool NodewiseGrower::can_split(std::uint32_t row_count, int depth) const {
  const TreeLimits& limits = params_.limits;
  return depth < limits.max_depth.value_or(unlimited) &&
         row_count >= 2 * finder_.evaluator.min_rows &&
         static_cast<int>(row_count) >= limits.min_rows_to_split;
}

// Returns whether all rows have the same gradient / hessian ratio, within the quantization step.
bool NodewiseGrower::is_pure(NodeRowRange range) const {
  const GradientQuantizer& quantizer = gradients_->quantizer();
  for (std::size_t output = 0; output < tree_.output_count; ++output) {
    const std::span<const GradientPair> pairs = gradients_->get_output(output);
    const GradientPair first = pairs[partitioner_->get_rows(range).front()];
    for (const RowIndex row : partitioner_->get_rows(range)) {
      const double difference = first.gradient * quantizer.decode_hessian(pairs[row]) -
                                pairs[row].gradient * quantizer.decode_hessian(first);
      if (std::abs(difference) > quantizer.gradient_step * (first.hessian + pairs[row].hessian))
        return false;
    }
  }
  return true;
}

void NodewiseGrower::compute_node_sums(const Leaf& leaf) {
  node_sums_.resize(tree_.nodes.size() * tree_.output_count);
  for (std::size_t output = 0; output < tree_.output_count; ++output)
    node_sums_[leaf.node * tree_.output_count + output] =
        partitioner_->sum_gradients(leaf.range, output);
}

bool NodewiseGrower::find_split(Leaf& leaf, Random& random) {
  const TreeLimits& limits = params_.limits;
  if (!can_split(leaf.range.size(), leaf.depth)) return false;
  if (limits.split_until_pure && is_pure(leaf.range)) return false;
  double parent_score = 0;
  for (std::size_t output = 0; output < tree_.output_count; ++output) {
    parent_score +=
        finder_.evaluator.compute_score(node_sums_[leaf.node * tree_.output_count + output]);
  }
  if (params_.random_threshold != RandomThresholdMode::none) finder_.random = Random(random.next());
  if (limits.prune_features) finder_.evaluator.min_score = parent_score + limits.min_gain;
  leaf.split = finder_.find_best_split(leaf.range, sampler_.sample_for_node(leaf.depth, random),
                                       leaf.is_feature_pruned);
  leaf.gain = leaf.split.score - parent_score;
  const double tolerance = relative_gain_tolerance * leaf.split.score;
  return leaf.split.score >= 0 &&
         (limits.split_until_pure ? leaf.gain + tolerance >= limits.min_gain
                                  : leaf.gain - tolerance > limits.min_gain);
}

void NodewiseGrower::add_leaf(Leaf leaf, bool has_histograms, Random& random) {
  tree_.nodes[leaf.node].cover =
      params_.cover_is_row_count
          ? leaf.range.size()
          : gradients_->quantizer().decode_hessian(node_sums_[leaf.node * tree_.output_count]);
  if (!has_histograms || !find_split(leaf, random)) {
    if (has_histograms) partitioner_->release_node(leaf.range);
    return finalize_leaf(leaf);
  }
  const int depth_priority = params_.growth == GrowthPolicy::depth_first ? leaf.depth : -leaf.depth;
  leaf.priority = params_.growth == GrowthPolicy::best_first ? leaf.gain : depth_priority;
  frontier_.push_back(std::move(leaf));
  std::push_heap(frontier_.begin(), frontier_.end());
}

void NodewiseGrower::expand_leaf(const Leaf& leaf, bool is_last, Random& random) {
  const Split& split = leaf.split;
  const BinnedColumn& column = *features_.columns[split.feature];
  const Threshold threshold =
      column.is_category ? Threshold{} : compute_threshold(split, column, params_);
  // The larger child has at most `range.size() - min_child_rows` rows.
  const std::uint32_t min_child_rows =
      params_.limits.estimate_row_counts ? 1 : finder_.evaluator.min_rows;
  const bool build_histograms =
      !is_last && can_split(leaf.range.size() - min_child_rows, leaf.depth + 1);
  const auto child_ranges = partitioner_->partition_rows(
      leaf.range, {split.feature, threshold.split_bin, split.default_left, split.category_bins},
      build_histograms);
  const bool left_is_larger = child_ranges[0].size() > child_ranges[1].size();

  Node& node = tree_.nodes[leaf.node];
  node.feature = split.feature;
  node.threshold = threshold.value;
  node.gain = leaf.gain;
  node.default_left = choose_default_left(split, column, params_, threshold.value, left_is_larger);
  if (column.is_category)
    tree_.set_left_categories(leaf.node, bins_to_categories(split.category_bins));

  const std::uint32_t left = tree_.add_children(leaf.node);
  const double extra_l2 = split.is_many_vs_many ? params_.categorical.extra_l2 : 0;
  std::array children{
      Leaf{left, child_ranges[0], leaf.depth + 1, extra_l2, leaf.is_feature_pruned},
      Leaf{left + 1, child_ranges[1], leaf.depth + 1, extra_l2, leaf.is_feature_pruned}};
  const Leaf &smaller = children[left_is_larger], &larger = children[!left_is_larger];
  compute_node_sums(smaller);
  for (std::size_t output = 0, output_count = tree_.output_count; output < output_count; ++output) {
    node_sums_[larger.node * output_count + output] =
        node_sums_[leaf.node * output_count + output] -
        node_sums_[smaller.node * output_count + output];
  }
  for (Leaf& child : children) add_leaf(std::move(child), build_histograms, random);
}

void NodewiseGrower::finalize_leaf(const Leaf& leaf) {
  SplitEvaluator evaluator = finder_.evaluator;
  evaluator.penalty.l2 += leaf.extra_l2;
  tree_.values.resize(node_sums_.size());
  for (std::size_t i = leaf.node * tree_.output_count; i < (leaf.node + 1) * tree_.output_count;
       ++i) {
    tree_.values[i] = evaluator.compute_leaf_value(node_sums_[i]);
  }
  for_each_row_parallel(leaf.range.size(),
                        [rows = partitioner_->get_rows(leaf.range), leaves = leaf_indices_.data(),
                         node = leaf.node](std::size_t i) { leaves[rows[i]] = node; });
}

std::span<const std::uint32_t> NodewiseGrower::compute_leaf_indices() {
  if (gradients_->sampled_rows.size() == features_.row_count()) return leaf_indices_;
  for_each_row_block(features_.row_count(), [&](RowIndex begin, RowIndex end) {
    const std::vector<RowIndex>& sampled_rows = gradients_->sampled_rows;
    std::vector<RowIndex> unsampled_rows;
    std::ranges::set_difference(
        std::views::iota(begin, end),
        std::span(std::ranges::lower_bound(sampled_rows, begin), sampled_rows.end()),
        std::back_inserter(unsampled_rows));
    std::vector<std::uint32_t> leaves(unsampled_rows.size());
    tree_.find_leaves(features_.matrix, unsampled_rows, leaves.data());
    for (std::size_t i = 0; i < unsampled_rows.size(); ++i)
      leaf_indices_[unsampled_rows[i]] = leaves[i];
  });
  return leaf_indices_;
}

}  // namespace thalweg::ml
