#include "platform/directory_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "platform/durable_io.hpp"

namespace thalweg::platform {

DirectoryLock::DirectoryLock(const std::filesystem::path& directory)
    : path_(directory / ".thalweg-lock") {
  constexpr int flags = O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  // The previous holder unlinks the file, and a lock on an unlinked file is not exclusive.
  do {
    int descriptor = open(path_.c_str(), O_RDWR | flags, 0666);
    // Another user's lock file may be read-only.
    if (descriptor < 0 && errno == EACCES) descriptor = open(path_.c_str(), O_RDONLY | flags, 0666);
    if (descriptor < 0) throw_unwritable_path(directory);
    file_ = FileDescriptor(descriptor);
    // Any other failure means that the file system has no locks, which must not prevent writing.
    TEMP_FAILURE_RETRY(flock(file_.get(), LOCK_EX));
  } while (!is_lock_file_linked());
  deferral_.emplace();
}

DirectoryLock::~DirectoryLock() {
  if (is_lock_file_linked()) unlink(path_.c_str());
}

bool DirectoryLock::is_lock_file_linked() const {
  struct stat opened{}, linked{};
  return fstat(file_.get(), &opened) == 0 && lstat(path_.c_str(), &linked) == 0 &&
         opened.st_dev == linked.st_dev && opened.st_ino == linked.st_ino;
}

}  // namespace thalweg::platform
