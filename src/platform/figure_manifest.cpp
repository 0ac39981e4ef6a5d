#include "platform/figure_manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "platform/directory_transaction.hpp"
#include "platform/durable_io.hpp"

namespace thalweg::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifest_heading = "Files that thalweg figures may replace.";

}  // namespace

std::optional<FigureManifest> FigureManifest::read(const fs::path& directory) {
  complete_pending_commit(directory);
  FigureManifest manifest{directory};
  const fs::path path = directory / file_name;
  if (!fs::exists(path)) return manifest;
  std::istringstream lines(fs::is_regular_file(path) ? read_bytes(path) : "");
  std::string name;
  if (!std::getline(lines, name) || name != manifest_heading) return std::nullopt;
  for (Entry entry; lines >> entry.checksum >> entry.report_checksum >> name;) {
    if (is_valid_figure_name(name) && fs::is_regular_file(fs::symlink_status(directory / name)))
      manifest.entries[name] = entry;
  }
  return manifest;
}

OutputFile FigureManifest::serialize() const {
  std::string text = fmt::format("{}\n", manifest_heading);
  for (const auto& [name, entry] : entries)
    text += fmt::format("{} {} {}\n", entry.checksum, entry.report_checksum, name);
  return {file_name, std::move(text)};
}

bool FigureManifest::is_unmodified(const std::string& name) const {
  const auto entry = entries.find(name);
  return entry != entries.end() &&
         entry->second.checksum == compute_checksum(read_bytes(directory / name));
}

void remove_stale_figures(const fs::path& directory, std::string_view report_checksum) {
  if (!fs::is_directory(fs::symlink_status(directory))) return;
  const std::optional<FigureManifest> manifest = FigureManifest::read(directory);
  if (!manifest) return;
  std::size_t removed_count = 0;
  for (const auto& [name, entry] : manifest->entries) {
    if (entry.report_checksum != report_checksum && manifest->is_unmodified(name))
      removed_count += fs::remove(directory / name);
  }
  if (removed_count == 0) return;
  if (removed_count == manifest->entries.size()) fs::remove(directory / FigureManifest::file_name);
  sync_directory(directory);
  std::error_code is_not_empty;
  fs::remove(directory, is_not_empty);
}

bool is_valid_figure_name(std::string_view name) {
  constexpr std::size_t max_length = 200;
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  };
  return !name.empty() && name.size() <= max_length && name.front() != '.' &&
         std::ranges::all_of(name, is_allowed);
}

}  // namespace thalweg::platform
