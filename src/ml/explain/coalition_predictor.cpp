#include "ml/explain/coalition_predictor.hpp"

#include <algorithm>
#include <bit>

#include "base/sequence.hpp"

namespace thalweg::ml {

namespace {

void split_coalitions(const CoalitionBits& __restrict coalitions,
                      const CoalitionBits& __restrict members,
                      CoalitionBits* __restrict with_and_without) {
  for (std::size_t word = 0; word < coalitions.size(); ++word) {
    with_and_without[0][word] = coalitions[word] & members[word];
    with_and_without[1][word] = coalitions[word] & ~members[word];
  }
}

}  // namespace

NodeDirections compute_node_directions(const Ensemble& ensemble, const Matrix& rows,
                                       std::size_t row) {
  return map_to_vector(ensemble.groups, [&](const TreeGroup& group) {
    std::vector<std::uint8_t> goes_left;
    for (const Tree& tree : group.trees) {
      for (const Node& node : tree.nodes)
        goes_left.push_back(tree.goes_left(node, rows.columns[node.feature][row]));
    }
    return goes_left;
  });
}

CoalitionPredictor::CoalitionPredictor(const Ensemble& ensemble) : ensemble_(ensemble) {
  std::vector<double> values;
  for (const TreeGroup& group : ensemble.groups) {
    for (const Tree& tree : group.trees) values.append_range(tree.values);
  }
  rank_by_node_ = make_indices(values.size());
  if (ensemble.aggregation == Ensemble::Aggregation::weighted_median) {
    std::vector<std::uint32_t> order = rank_by_node_;
    std::ranges::sort(order, {}, [&](std::uint32_t node) { return values[node]; });
    for (std::size_t rank = 0; rank < order.size(); ++rank) rank_by_node_[order[rank]] = rank;
  }
  leaves_by_rank_.resize(values.size());
  is_reached_.resize(values.size() / 64 + 1);
  bits_.resize(values.size() + 1);
  bits_[0].fill(~std::uint64_t{0});
}

// At a node where the two rows diverge, the coalitions that contain the node's feature follow the
// explained row.
void CoalitionPredictor::traverse_tree(std::size_t group_index, std::size_t tree_index,
                                       std::size_t offset, const CoalitionBatch& batch) {
  const Tree& tree = ensemble_.groups[group_index].trees[tree_index];
  const std::uint8_t *row_left = &batch.row[group_index][offset],
                     *background_left = &batch.background[group_index][offset];
  for (stack_.assign(1, {0, bits_.data(), 0, 0}); !stack_.empty();) {
    auto [node_index, coalitions, present_mask, absent_mask] = stack_.back();
    stack_.pop_back();
    for (const Node* node = &tree.nodes[node_index]; !node->is_leaf();
         node = &tree.nodes[node_index]) {
      const std::uint64_t bit = node->feature < 64 ? std::uint64_t{1} << node->feature : 0;
      if (row_left[node_index] != background_left[node_index] &&
          ((present_mask | absent_mask) & bit) == 0) {
        split_coalitions(*coalitions, batch.members[node->feature], next_free_bits_);
        stack_.push_back({node_index + node->left_offset + !background_left[node_index],
                          next_free_bits_ + 1, present_mask, absent_mask | bit});
        coalitions = std::exchange(next_free_bits_, next_free_bits_ + 2);
        present_mask |= bit;
      }
      node_index +=
          node->left_offset + !((absent_mask & bit) != 0 ? background_left : row_left)[node_index];
    }
    const std::uint32_t rank = rank_by_node_[offset + node_index];
    leaves_by_rank_[rank] = {
        tree.value(node_index),
        ensemble_.tree_weights.empty() ? 0 : ensemble_.tree_weights[tree_index], coalitions};
    is_reached_[rank / 64] |= std::uint64_t{1} << (rank % 64);
  }
}

std::span<const ReachedLeaf> CoalitionPredictor::find_reached_leaves(std::size_t group_index,
                                                                     const CoalitionBatch& batch) {
  const std::vector<Tree>& trees = ensemble_.groups[group_index].trees;
  next_free_bits_ = bits_.data() + 1;
  for (std::size_t tree_index = 0, offset = 0; tree_index < trees.size();
       offset += trees[tree_index++].nodes.size())
    traverse_tree(group_index, tree_index, offset, batch);
  reached_.clear();
  for (std::size_t word = 0; word < is_reached_.size(); ++word) {
    for (std::uint64_t bits = std::exchange(is_reached_[word], 0); bits != 0; bits &= bits - 1)
      reached_.push_back(leaves_by_rank_[64 * word + std::countr_zero(bits)]);
  }
  return reached_;
}

void CoalitionPredictor::predict_batch(const CoalitionBatch& batch, std::size_t count,
                                       double* predictions) {
  if (ensemble_.aggregation == Ensemble::Aggregation::weighted_median)
    return find_weighted_medians(find_reached_leaves(0, batch), ensemble_.get_majority_weight(),
                                 count, predictions);
  const auto sum_group = [&](std::size_t group_index, double* totals) {
    sum_reached_leaves(find_reached_leaves(group_index, batch),
                       ensemble_.groups[group_index].base_scores[0], count, totals);
  };
  sum_group(0, predictions);
  std::array<double, coalitions_per_batch> log_scales;
  if (ensemble_.is_additive()) {
    for (double& total : std::span(predictions, count)) total /= ensemble_.get_divisor();
  } else {
    sum_group(1, log_scales.data());
    std::transform(predictions, predictions + count, log_scales.begin(), predictions,
                   log_normal_mean);
  }
}

std::span<const double> CoalitionPredictor::predict(const NodeDirections& row,
                                                    const NodeDirections& background,
                                                    const Coalitions& coalitions) {
  predictions_.resize(coalitions.batches().size() * coalitions_per_batch);
  std::size_t first = 0;
  for (const std::vector<CoalitionBits>& members : coalitions.batches()) {
    predict_batch({row, background, members},
                  std::min(coalitions_per_batch, coalitions.size() - first), &predictions_[first]);
    first += coalitions_per_batch;
  }
  return std::span(predictions_).first(coalitions.size());
}

}  // namespace thalweg::ml
