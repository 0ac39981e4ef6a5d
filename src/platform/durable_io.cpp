#include "platform/durable_io.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>

#include "base/error.hpp"

namespace thalweg::platform {
namespace {

namespace fs = std::filesystem;

// Returns 0 or an errno value. Pipes, terminals and some network file systems have no fsync.
int try_sync(int descriptor) {
  return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
}

void check_write_error(int error, const fs::path& path) {
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

}  // namespace

void throw_unwritable_path(const fs::path& path) {
  throw_input_error("{}: cannot write it: {}. Choose another path.", path.string(),
                    strerror(errno));
}

FileDescriptor create_replacement_file(const fs::path& path, const fs::path& destination) {
  struct stat previous{};
  const bool exists = stat(destination.c_str(), &previous) == 0;
  if (exists && access(destination.c_str(), W_OK) != 0) throw_unwritable_path(destination);
  // Another user must not be able to open the replacement of a private file before fchmod.
  FileDescriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  if (!file.is_open()) throw_unwritable_path(destination);
  if (exists) fchmod(file.get(), previous.st_mode & ALLPERMS);
  return file;
}

void write_and_sync(const FileDescriptor& file, std::string_view bytes,
                    const fs::path& display_path) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file.get(), bytes.data(), bytes.size()));
    if (count < 0) check_write_error(errno, display_path);
    bytes.remove_prefix(count);
  }
  check_write_error(try_sync(file.get()), display_path);
}

int try_sync_directory(const char* path) noexcept {
  const FileDescriptor directory(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (directory.is_open()) return try_sync(directory.get());
  return errno == EACCES ? 0 : errno;  // A write-only directory cannot be synced.
}

void sync_directory(const fs::path& directory) {
  check_write_error(try_sync_directory(directory.c_str()), directory);
}

void create_synced_directories(const fs::path& directory) {
  std::error_code error;
  fs::path existing_ancestor = fs::absolute(directory);
  while (existing_ancestor.has_relative_path() && !fs::exists(existing_ancestor, error))
    existing_ancestor = existing_ancestor.parent_path();
  fs::create_directories(directory, error);
  if (error) {
    throw_input_error("{}: cannot create this directory: {}. Choose another path.",
                      directory.string(), error.message());
  }
  for (fs::path path = fs::absolute(directory); path != existing_ancestor;) {
    path = path.parent_path();
    sync_directory(path);
  }
}

}  // namespace thalweg::platform
