#pragma once

#include "pipeline/serialization/stored_json.hpp"

namespace thalweg::pipeline::model_file {

inline constexpr int current_format = 2;

// Rewrites one entry of a file's `models` from `format` to `current_format`, one version at a time.
// The model's predictions do not change.
void migrate_model(Json& model, int format);

}  // namespace thalweg::pipeline::model_file
