#include "platform/output_directory.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "platform/directory_transaction.hpp"
#include "platform/durable_io.hpp"
#include "platform/figure_manifest.hpp"

namespace thalweg::platform {
namespace {

namespace fs = std::filesystem;

bool is_report_unchanged(const fs::path& directory, std::span<const OutputFile> files) {
  const auto report = std::ranges::find(files, "report.html", &OutputFile::name);
  return report != files.end() && fs::exists(directory / report->name) &&
         read_bytes(directory / report->name) == report->bytes;
}

}  // namespace

OutputDirectory::OutputDirectory(fs::path path, const OutputManifest& manifest,
                                 std::span<const std::string> input_paths)
    : path_(std::move(path)),
      manifest_(manifest),
      input_paths_(input_paths.begin(), input_paths.end()) {
  std::error_code ignored;
  if (!fs::exists(path_, ignored)) return;
  if (!fs::is_directory(path_))
    throw_input_error("{} is a file, not a directory. Choose another --out.", path_.string());
  const DirectoryTransaction transaction(path_);
  require_replaceable();
}

void OutputDirectory::write(std::span<const OutputFile> files) const {
  create_synced_directories(path_);
  const DirectoryTransaction transaction(path_);
  require_replaceable();
  transaction.commit(files, [&] {
    const fs::path figures = path_ / FigureManifest::directory_name;
    if (fs::exists(figures) && !is_report_unchanged(path_, files)) remove_stale_figures(figures);
  });
}

void OutputDirectory::require_replaceable() const {
  std::error_code ignored;
  const fs::path signature_file = path_ / manifest_.signature_file;
  const bool has_signature = fs::is_regular_file(signature_file, ignored) &&
                             manifest_.has_signature(read_bytes(signature_file));
  for (const char* name : manifest_.names) {
    const fs::path file = path_ / name;
    require_not_input(file, input_paths_);
    const fs::file_status status = fs::symlink_status(file, ignored);
    if (fs::exists(status) && !(has_signature && fs::is_regular_file(status))) {
      throw_input_error("{} would be lost, and no {} made it. Choose another --out.", file.string(),
                        manifest_.producer);
    }
  }
}

}  // namespace thalweg::platform
