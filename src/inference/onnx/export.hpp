// Exports a model to ONNX, with all the processing that `predict` applies to raw columns. See
// docs/onnx.md.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/names/option.hpp"
#include "pipeline/model.hpp"

namespace thalweg::inference {

struct ExportOptions {
  std::string format = "onnx", target, group;
};

std::vector<Option> get_options(ExportOptions& options);

// Returns the ONNX file of the one model that `options` selects. Throws InputError, naming the
// cause, if ONNX cannot express the model.
std::string export_model(std::span<const pipeline::Model> models, const ExportOptions& options);

}  // namespace thalweg::inference
