#pragma once

#include <optional>
#include <string_view>

#include "pipeline/model.hpp"

namespace thalweg::pipeline {

// Returns the stored key of the first member of `model` whose sizes or indices are inconsistent, or
// nullopt if it is safe to predict with and explain. "learner" stands for the fitted predictor.
// `read_tree` validates each tree separately.
std::optional<std::string_view> find_invalid_key(const Model& model);

}  // namespace thalweg::pipeline
