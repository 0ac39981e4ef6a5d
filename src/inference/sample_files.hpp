// Locates model files, and reads the tables that the models are applied to.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/options.hpp"
#include "pipeline/model.hpp"
#include "table/table.hpp"

namespace thalweg::inference {

io::TimeRequirements get_time_requirements(std::span<const pipeline::Model> models);

// Returns `path`, or the model file inside it if `path` is a study's output directory.
std::filesystem::path resolve_model_path(const std::filesystem::path& path);

struct SampleOptions {
  io::ReadOptions read;
  std::vector<std::string> join;
};

std::vector<Option> get_options(SampleOptions& options);

// Returns the samples in `paths`, with the lag, window and joined columns that `models` need.
table::Table read_samples(std::span<const pipeline::Model> models,
                          std::span<const std::string> paths, SampleOptions options);

}  // namespace thalweg::inference
