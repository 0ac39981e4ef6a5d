// Every analysis writes its directory through these functions, so all have the same guards.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "analyses/framework/analysis_traits.hpp"

namespace thalweg::analyses {

// Throws InputError if `path` looks like a file name, or if writing to it would replace one of
// `input_paths` or a file that this analysis did not produce.
platform::OutputDirectory open_output_directory(const AnalysisTraits& traits,
                                                const std::filesystem::path& path,
                                                std::span<const std::string> input_paths);

// The files of a finished job, held in memory.
struct StoredOutput {
  std::filesystem::path directory;  // The canonical path that they were rendered for.
  std::vector<platform::OutputFile> files;
  std::vector<std::string> input_paths;
  std::string options_file;  // As from AnalysisJob::get_options_file.
};

// Writes the files that the job would have written if `destination` had been its output directory.
void save_output(const AnalysisTraits& traits, StoredOutput output,
                 const std::filesystem::path& destination);

}  // namespace thalweg::analyses
