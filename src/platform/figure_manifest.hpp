// The hidden file that lists what `thalweg figures` wrote into a directory, with checksums. Only a
// file that matches its entry is ever replaced or removed, so a figure that was edited is safe.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "platform/files.hpp"

namespace thalweg::platform {

struct FigureManifest {
  struct Entry {
    std::string checksum;
    std::string report_checksum;  // Checksum of the figure data that was rendered.
  };

  static constexpr const char* directory_name = "figures";
  static constexpr const char* file_name = ".thalweg-figures";

  // Omits the entries whose file is gone. Returns nullopt if `file_name` is not a manifest.
  static std::optional<FigureManifest> read(const std::filesystem::path& directory);
  OutputFile serialize() const;

  bool is_unmodified(const std::string& name) const;

  std::filesystem::path directory;
  std::map<std::string, Entry> entries;  // By file name.
};

// Removes the unmodified figures in `directory` that were not rendered from `report_checksum`, and
// the directory too if that leaves it empty. The caller holds the lock of its parent.
void remove_stale_figures(const std::filesystem::path& directory,
                          std::string_view report_checksum = {});

// Whether `name` has only letters, digits and - _ . and so names a file inside the directory.
bool is_valid_figure_name(std::string_view name);

}  // namespace thalweg::platform
