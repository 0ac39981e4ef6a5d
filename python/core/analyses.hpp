#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "analyses/framework/analysis_job.hpp"
#include "bindings.hpp"

namespace thalweg::python {

// A job with its options applied and its output directory open.
struct ConfiguredJob {
  ConfiguredJob(const std::string& analysis_name, const std::vector<std::string>& paths,
                const Keywords& keywords, const std::filesystem::path& output_directory);

  // Writes the files of `output` unless `progress` is cancelled, and returns its summary.
  std::vector<std::string> write_output(const analyses::JobOutput& output,
                                        const Progress& progress) const;

  std::unique_ptr<analyses::AnalysisJob> job;
  platform::OutputDirectory directory;
};

}  // namespace thalweg::python
