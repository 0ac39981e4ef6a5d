#include "figure_directory.hpp"

#include "base/error.hpp"
#include "platform/directory_transaction.hpp"
#include "platform/durable_io.hpp"

namespace thalweg::render {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_path_taken(const fs::path& path) {
  throw_input_error(
      "{} would be lost, and is not as thalweg figures left it. Move it, or delete it.",
      path.string());
}

// In an untrusted directory, a symbolic link could redirect a write to any path.
void require_no_links(const fs::path& directory) {
  const auto throw_link_error = [](const fs::path& path) {
    throw_input_error("{} is a link, and figures are not written beside or through links. Move it.",
                      path.string());
  };
  if (fs::is_symlink(directory)) throw_link_error(directory);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    if (entry.is_symlink()) throw_link_error(entry);
  }
}

platform::FigureManifest require_manifest(const fs::path& directory) {
  require_no_links(directory);
  if (fs::exists(directory) && !fs::is_directory(directory)) throw_path_taken(directory);
  std::optional<platform::FigureManifest> manifest = platform::FigureManifest::read(directory);
  if (!manifest) throw_path_taken(directory / platform::FigureManifest::file_name);
  return std::move(*manifest);
}

}  // namespace

FigureDirectory::FigureDirectory(const fs::path& path, std::string report_checksum,
                                 const std::vector<std::string>& names)
    : report_checksum_(std::move(report_checksum)), manifest_(require_manifest(path)) {
  for (const std::string& name : names) {
    if (fs::exists(path / name) && !manifest_.is_unmodified(name)) throw_path_taken(path / name);
  }
}

bool FigureDirectory::contains(const std::string& name) const {
  const auto entry = manifest_.entries.find(name);
  return entry != manifest_.entries.end() && entry->second.report_checksum == report_checksum_;
}

std::vector<std::string> FigureDirectory::write(std::vector<platform::OutputFile> files) {
  const fs::path& path = manifest_.directory;
  for (const auto& [name, bytes] : files)
    manifest_.entries[name] = {platform::compute_checksum(bytes), report_checksum_};
  files.insert(files.begin(), manifest_.serialize());
  platform::create_synced_directories(path);
  platform::DirectoryTransaction(path).commit(files);
  platform::remove_stale_figures(path, report_checksum_);
  std::vector<std::string> kept_names;
  for (const auto& [name, entry] : manifest_.entries) {
    if (!contains(name) && fs::exists(path / name)) kept_names.push_back(name);
  }
  return kept_names;
}

}  // namespace thalweg::render
