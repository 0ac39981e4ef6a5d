// Keeps other users and processes out of a file or a directory.
#pragma once

#include <filesystem>
#include <string_view>

#include "platform/file_descriptor.hpp"

namespace thalweg::platform {

// Creates `path`, which must not exist, with permissions for its owner only. Throws InputError if
// it cannot be created, and std::system_error on an I/O error.
void write_private_file(const std::filesystem::path& path, std::string_view bytes);

// Returns a descriptor that holds an exclusive flock on `directory` until it is closed. It is not
// open if the lock is held elsewhere. Unlike DirectoryLock, this neither waits nor defers signals.
FileDescriptor try_lock_directory(const std::filesystem::path& directory);

}  // namespace thalweg::platform
