#include "pipeline/serialization/tree_serialization.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <stdexcept>

namespace thalweg::pipeline {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class... Numbers>
void write_values(std::string& bytes, Numbers... numbers) {
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

void require_valid(bool condition) {
  if (!condition) throw std::out_of_range("one of its trees is not sound");
}

template <class Number>
Number read_value(std::string_view& bytes) {
  require_valid(bytes.size() >= sizeof(Number));
  Number number{};
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  bytes.remove_prefix(sizeof number);
  return number;
}

// Every item occupies at least one byte, so a valid count cannot exceed the remaining size.
std::uint32_t read_count(std::string_view& bytes) {
  const auto count = read_value<std::uint32_t>(bytes);
  require_valid(count <= bytes.size());
  return count;
}

ml::Node read_split(std::string_view& bytes, ml::Node node) {
  node.feature = read_value<std::uint32_t>(bytes);
  node.category_set = read_value<std::uint32_t>(bytes);
  node.default_left = read_value<std::uint8_t>(bytes) != 0;
  node.threshold = read_value<double>(bytes);
  node.gain = read_value<double>(bytes);
  return node;
}

// Checks that each node except the root has one parent, stored before it, and that the children of
// each split have a positive total cover.
void validate_tree(const ml::Tree& tree, std::size_t feature_count) {
  std::vector<int> parent_counts(tree.nodes.size());
  parent_counts.at(0) = 1;
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const ml::Node& node = tree.nodes[i];
    require_valid(parent_counts[i] == 1 && node.cover >= 0 && std::isfinite(node.cover));
    if (node.is_leaf()) continue;
    const std::size_t left = i + node.left_offset;
    require_valid(left + 1 < tree.nodes.size() && node.feature < feature_count &&
                  node.category_set <= tree.category_sets.size());
    require_valid(tree.nodes[left].cover + tree.nodes[left + 1].cover > 0 &&
                  !std::isnan(node.threshold));
    ++parent_counts[left];
    ++parent_counts[left + 1];
  }
  require_valid(
      std::ranges::all_of(tree.values, [](double value) { return std::isfinite(value); }));
}

}  // namespace

void write_tree(const ml::Tree& tree, std::string& bytes) {
  write_values<std::uint32_t, std::uint32_t, std::uint32_t>(
      bytes, tree.output_count, tree.nodes.size(), tree.category_sets.size());
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const ml::Node& node = tree.nodes[i];
    write_values(bytes, node.left_offset, node.cover);
    if (node.is_leaf()) {
      for (std::size_t output = 0; output < tree.output_count; ++output)
        write_values(bytes, tree.value(i, output));
    } else {
      write_values(bytes, node.feature, node.category_set, std::uint8_t{node.default_left},
                   node.threshold, node.gain);
    }
  }
  for (const ml::CategorySet& categories : tree.category_sets) {
    write_values<std::uint32_t>(bytes, categories.size());
    for (const std::uint32_t category : categories) write_values(bytes, category);
  }
}

ml::Tree read_tree(std::string_view& bytes, std::size_t feature_count) {
  ml::Tree tree{.output_count = read_count(bytes)};
  const std::size_t node_count = read_count(bytes);
  require_valid(tree.output_count > 0 && node_count * tree.output_count <= bytes.size());
  tree.category_sets.resize(read_count(bytes));
  tree.values.resize(node_count * tree.output_count);
  tree.nodes.reserve(node_count);
  for (std::size_t i = 0; i < node_count; ++i) {
    ml::Node node{.left_offset = read_value<std::uint32_t>(bytes)};
    node.cover = read_value<double>(bytes);
    tree.nodes.push_back(node.is_leaf() ? node : read_split(bytes, node));
    for (std::size_t output = 0; node.is_leaf() && output < tree.output_count; ++output) {
      tree.values[i * tree.output_count + output] = read_value<double>(bytes);
    }
  }
  for (ml::CategorySet& categories : tree.category_sets) {
    categories.resize(read_count(bytes));
    for (std::uint32_t& category : categories) category = read_value<std::uint32_t>(bytes);
    require_valid(std::ranges::is_sorted(categories));
  }
  validate_tree(tree, feature_count);
  return tree;
}

}  // namespace thalweg::pipeline
