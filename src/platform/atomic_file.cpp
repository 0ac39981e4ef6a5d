#include "platform/atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "platform/durable_io.hpp"
#include "platform/signal_deferral.hpp"
#include "platform/temporary_path.hpp"

namespace thalweg::platform {

namespace fs = std::filesystem;

void replace_file_atomically(const fs::path& path, std::string_view bytes) {
  const fs::path destination = fs::weakly_canonical(fs::absolute(path));
  const fs::path directory = destination.parent_path();
  remove_stale_temporary_files(directory);
  const ScopedSignalDeferral deferral;
  const TemporaryPath temporary(directory);
  FileDescriptor file;
  // Another process may remove the file as stale between its creation and the flock.
  do {
    file = create_replacement_file(temporary.get(), destination);
    flock(file.get(), LOCK_EX);
  } while (!fs::exists(temporary.get()));
  write_and_sync(file, bytes, destination);
  if (std::rename(temporary.get().c_str(), destination.c_str()) != 0)
    throw_unwritable_path(destination);
  sync_directory(directory);
}

void remove_stale_temporary_files(const fs::path& directory) {
  for (const fs::path& path : list_temporary_paths(directory, fs::file_type::regular)) {
    // NFS grants an exclusive lock only on a descriptor that is open for writing.
    const FileDescriptor file(open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (file.is_open() && flock(file.get(), LOCK_EX | LOCK_NB) == 0) unlink(path.c_str());
  }
}

}  // namespace thalweg::platform
