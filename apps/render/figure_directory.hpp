#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/figure_manifest.hpp"

namespace thalweg::render {

// A snapshot of the directory that one report's figures are written into.
class FigureDirectory {
 public:
  // Throws InputError if one of `names` is taken by a file that must not be replaced.
  FigureDirectory(const std::filesystem::path& path, std::string report_checksum,
                  const std::vector<std::string>& names);

  // Returns whether the file `name` was rendered from this report.
  bool contains(const std::string& name) const;

  // Commits `files`, and removes the unmodified figures of other reports. Returns the names of the
  // modified ones, which are kept.
  std::vector<std::string> write(std::vector<platform::OutputFile> files);

 private:
  std::string report_checksum_;
  platform::FigureManifest manifest_;
};

}  // namespace thalweg::render
