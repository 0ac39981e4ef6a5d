#include "analyses/framework/output_directory.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"

namespace thalweg::analyses {
namespace {

namespace fs = std::filesystem;

void require_directory_name(fs::path path) {
  constexpr std::array file_extensions{".csv", ".html", ".json", ".xlsx", ".pdf", ".thalweg"};
  std::error_code ignored;
  if (fs::exists(path, ignored) ||
      !std::ranges::contains(file_extensions, normalize_name(path.extension().string())))
    return;
  throw_input_error("--out names a directory, for several files. Give one, as in --out {}.",
                    path.replace_extension().string());
}

}  // namespace

platform::OutputDirectory open_output_directory(const AnalysisTraits& traits, const fs::path& path,
                                                std::span<const std::string> input_paths) {
  require_directory_name(path);
  return {path, traits.manifest, input_paths};
}

void save_output(const AnalysisTraits& traits, StoredOutput output, const fs::path& destination) {
  if (traits.relocate_output != nullptr) traits.relocate_output(output, destination);
  open_output_directory(traits, destination, output.input_paths).write(output.files);
}

}  // namespace thalweg::analyses
