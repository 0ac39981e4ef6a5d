// The tree representation of all learners. Siblings are adjacent, and stored after their parent.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/measurement.hpp"
#include "base/row_index.hpp"

namespace thalweg::ml {

// A default-constructed node is a leaf: every value goes left, with `left_offset` 0.
struct Node {
  double threshold = std::numeric_limits<double>::infinity();  // x <= threshold goes left.
  double cover = 0;  // The training weight that reached the node.
  double gain = 0;
  std::uint32_t feature = 0;
  std::uint32_t left_offset = 0;  // The left child's index minus this node's.
  // The 1-based index of the category set that goes left; 0 for a numeric split.
  std::uint32_t category_set = 0;
  bool default_left = true;

  bool is_leaf() const { return left_offset == 0; }
  bool operator==(const Node&) const = default;
};

using CategorySet = std::vector<std::uint32_t>;  // Ascending.

struct Tree {
  // The number of trees that one row traverses at once, to hide load latency.
  static constexpr std::size_t interleave_count = 8;

  std::vector<Node> nodes;
  // `output_count` per node; only the values of leaves are meaningful.
  std::vector<double> values;
  std::vector<CategorySet> category_sets;
  std::size_t output_count = 1;

  double value(std::size_t node, std::size_t output = 0) const {
    return values[node * output_count + output];
  }
  std::size_t compute_depth() const;
  bool goes_left(const Node& node, double x) const;

  // Appends the two children of a node, and returns the index of the left one.
  std::uint32_t add_children(std::uint32_t parent);
  void set_left_categories(std::uint32_t node, CategorySet categories);
  // Returns the tree specialized to rows whose `feature` equals `value`. It has no split on
  // `feature`.
  Tree condition_on(std::uint32_t feature, double value) const;

  void scale_leaves(double factor);
  // Adds the values of leaf `leaf_indices[row]` to `totals`, starting at index `row * stride`.
  void add_leaf_values(std::span<double> totals, std::span<const std::uint32_t> leaf_indices,
                       std::size_t stride = 1) const;

  // Sets `leaves[i]` to the index of the leaf that `rows[i]` reaches.
  void find_leaves(const Matrix& features, std::span<const RowIndex> rows,
                   std::uint32_t* leaves) const;

  bool operator==(const Tree&) const = default;
};

// Returns the leaf that `row` reaches in each of up to `Tree::interleave_count` trees.
std::array<std::uint32_t, Tree::interleave_count> find_leaves(std::span<const Tree> trees,
                                                              const Matrix& features, RowIndex row);

}  // namespace thalweg::ml
