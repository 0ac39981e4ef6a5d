#pragma once

#include <filesystem>
#include <optional>

#include "platform/file_descriptor.hpp"
#include "platform/signal_deferral.hpp"

namespace thalweg::platform {

// An exclusive lock on a directory, among threads and processes. It is an flock on a hidden file
// that exists only while the lock is held; locking the directory itself does not work over NFS.
// Termination signals interrupt the wait for the lock, and are deferred while it is held.
class DirectoryLock {
 public:
  // Throws InputError if `directory` does not exist or is not writable.
  explicit DirectoryLock(const std::filesystem::path& directory);
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock();

 private:
  bool is_lock_file_linked() const;

  std::filesystem::path path_;
  std::optional<ScopedSignalDeferral> deferral_;
  FileDescriptor file_;
};

}  // namespace thalweg::platform
