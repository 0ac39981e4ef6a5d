#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/names/usage.hpp"
#include "platform/output_directory.hpp"

namespace thalweg::analyses {

class AnalysisJob;
struct StoredOutput;

// Everything that the command line, the server, Python and the web form know about an analysis.
struct AnalysisTraits {
  struct Help {
    std::string_view summary;
    std::string_view arguments = "FILE...";
    std::string_view output_directory;   // The description of --out.
    std::vector<UsageExample> examples;  // At least one, the simplest first.
    std::vector<OptionHeading> headings;
    std::string notes;  // Follows the options.
  };
  struct WebForm {
    std::string_view title, description, submit_label;
  };

  std::string_view name;  // Of the command, the Python function and the API's job kind.
  Help help;
  WebForm web_form;
  platform::OutputManifest manifest;  // Must include report.html.
  // If true, the command writes one table to -o or standard output, and a directory only if --out
  // is given.
  bool writes_table = false;
  std::unique_ptr<AnalysisJob> (*make_job)();
  // Adapts `output` to the directory `destination`. Null if no file depends on its location.
  void (*relocate_output)(StoredOutput& output, const std::filesystem::path& destination) = nullptr;
};

}  // namespace thalweg::analyses
