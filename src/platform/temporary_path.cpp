#include "platform/temporary_path.hpp"

#include "platform/secure_random.hpp"

namespace thalweg::platform {
namespace {

namespace fs = std::filesystem;

constexpr const char *temporary_prefix = ".thalweg-", *temporary_suffix = ".part";

}  // namespace

TemporaryPath::TemporaryPath(const fs::path& directory)
    : path_(directory / (temporary_prefix + generate_random_hex(12) + temporary_suffix)) {}

TemporaryPath::~TemporaryPath() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<fs::path> list_temporary_paths(const fs::path& directory, fs::file_type type) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(temporary_prefix) && name.ends_with(temporary_suffix) &&
        entry.symlink_status(ignored).type() == type)
      paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace thalweg::platform
