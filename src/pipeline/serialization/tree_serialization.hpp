// The binary tree format of a model file: packed little-endian numbers.
#pragma once

#include <string>
#include <string_view>

#include "ml/tree/tree.hpp"

namespace thalweg::pipeline {

void write_tree(const ml::Tree& tree, std::string& bytes);

// Reads one tree from the front of `bytes`, and advances `bytes`. Throws std::out_of_range if the
// tree is truncated, or is unsafe to traverse with `feature_count` features.
ml::Tree read_tree(std::string_view& bytes, std::size_t feature_count);

}  // namespace thalweg::pipeline
