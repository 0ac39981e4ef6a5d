// Replaces a set of files in a directory as a unit, with a redo journal:
//   1. The files are written and synced in a temporary subdirectory.
//   2. That is renamed to `.thalweg-pending`, which is the commit point.
//   3. The previous versions of all but the first file are unlinked.
//   4. The first file is renamed over its previous version, then the others are moved in.
// Each step is synced before the next. So old and new files are never visible together, even after
// a power failure, and the next transaction finishes a commit that was interrupted.
// Exchanging whole directories would strand unrelated files, and any shell whose cwd is there.
#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "platform/directory_lock.hpp"
#include "platform/files.hpp"

namespace thalweg::platform {

class DirectoryTransaction {
 public:
  // Locks an existing directory, finishes any interrupted commit and removes stale temporaries.
  explicit DirectoryTransaction(const std::filesystem::path& directory);

  // Writes `files`, whose names are relative paths, and commits them. The first is never absent.
  // `before_commit` runs once all of them are on disk.
  void commit(std::span<const OutputFile> files,
              const std::function<void()>& before_commit = {}) const;

 private:
  std::filesystem::path directory_;
  DirectoryLock lock_;
};

// For readers: waits for a commit that is in progress, or finishes one that was interrupted.
void complete_pending_commit(const std::filesystem::path& directory);

}  // namespace thalweg::platform
