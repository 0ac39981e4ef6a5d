#include "platform/exclusive_access.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "platform/durable_io.hpp"

namespace thalweg::platform {

void write_private_file(const std::filesystem::path& path, std::string_view bytes) {
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.is_open()) throw_unwritable_path(path);
  write_and_sync(file, bytes, path);
}

FileDescriptor try_lock_directory(const std::filesystem::path& directory) {
  auto lock = FileDescriptor::require_open(open(directory.c_str(), O_RDONLY | O_CLOEXEC));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) return FileDescriptor();
  return lock;
}

}  // namespace thalweg::platform
