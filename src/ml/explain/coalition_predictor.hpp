#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "ml/explain/coalitions.hpp"
#include "ml/predictors/ensemble.hpp"

namespace thalweg::ml {

// Whether one row goes left at each node, indexed by tree group, then by node across the group's
// trees.
using NodeDirections = std::vector<std::vector<std::uint8_t>>;
NodeDirections compute_node_directions(const Ensemble& ensemble, const Matrix& rows,
                                       std::size_t row);

// Evaluates an ensemble on coalitions: each feature comes from the explained row or a background
// row.
class CoalitionPredictor {
 public:
  explicit CoalitionPredictor(const Ensemble& ensemble);

  // Returns one prediction per coalition. The span is valid until the next call.
  std::span<const double> predict(const NodeDirections& row, const NodeDirections& background,
                                  const Coalitions& coalitions);

 private:
  struct CoalitionBatch {
    const NodeDirections &row, &background;
    std::span<const CoalitionBits> members;
  };

  // The coalitions that reach a node, and which of the first 64 features are present, or absent, in
  // all of them.
  struct TraversalState {
    std::uint32_t node_index;
    const CoalitionBits* coalitions;
    std::uint64_t present_mask, absent_mask;
  };

  void traverse_tree(std::size_t group_index, std::size_t tree_index, std::size_t offset,
                     const CoalitionBatch& batch);
  std::span<const ReachedLeaf> find_reached_leaves(std::size_t group_index,
                                                   const CoalitionBatch& batch);
  void predict_batch(const CoalitionBatch& batch, std::size_t count, double* predictions);

  const Ensemble& ensemble_;
  // Each node's rank: by value for a weighted median, and otherwise by index.
  std::vector<std::uint32_t> rank_by_node_;
  std::vector<std::uint64_t> is_reached_;  // One bit per rank.
  std::vector<CoalitionBits> bits_;
  CoalitionBits* next_free_bits_ = nullptr;
  std::vector<TraversalState> stack_;
  std::vector<ReachedLeaf> leaves_by_rank_, reached_;
  std::vector<double> predictions_;
};

}  // namespace thalweg::ml
