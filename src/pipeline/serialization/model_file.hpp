// Model serialization, in the format that docs/model-file.md describes. A file holds no code.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/model.hpp"

namespace thalweg::pipeline {

std::string save_models(std::span<const Model> models);

// Throws `InputError` unless `bytes` is a complete, valid model file. `source` is the file name for
// the error message.
std::vector<Model> load_models(std::string_view bytes, std::string_view source);

}  // namespace thalweg::pipeline
