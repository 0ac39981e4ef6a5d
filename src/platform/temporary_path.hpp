#pragma once

#include <filesystem>
#include <vector>

namespace thalweg::platform {

// A random hidden name in a directory. Whatever has that name is removed on destruction.
class TemporaryPath {
 public:
  explicit TemporaryPath(const std::filesystem::path& directory);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::filesystem::path& get() const { return path_; }

 private:
  std::filesystem::path path_;
};

// The entries of `directory` that have this type and the name of a TemporaryPath of any process.
std::vector<std::filesystem::path> list_temporary_paths(const std::filesystem::path& directory,
                                                        std::filesystem::file_type type);

}  // namespace thalweg::platform
