#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace thalweg::platform {

// The files that a command writes, and how it recognises a directory that it wrote.
struct OutputManifest {
  std::string_view producer;           // The command's name, such as "study".
  std::span<const char* const> names;  // File names, with static storage duration.
  const char* signature_file;          // One of `names`.
  bool (*has_signature)(std::string_view bytes);
};

// The directory that --out names. Only the files of an earlier run of the same command are
// replaced.
class OutputDirectory {
 public:
  // Throws InputError, before any work is done, if writing would replace one of `input_paths` or a
  // file that the command did not produce.
  OutputDirectory(std::filesystem::path path, const OutputManifest& manifest,
                  std::span<const std::string> input_paths);

  const std::filesystem::path& get_path() const { return path_; }

  // Repeats the constructor's check under the directory's lock, removes the previous report's
  // figures, and commits `files` as one DirectoryTransaction.
  void write(std::span<const OutputFile> files) const;

 private:
  void require_replaceable() const;

  std::filesystem::path path_;
  OutputManifest manifest_;
  std::vector<std::string> input_paths_;
};

}  // namespace thalweg::platform
