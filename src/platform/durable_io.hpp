// Writes that are on the storage device when they return. A path that cannot be opened throws
// InputError; an I/O error, such as a full disk, throws std::system_error.
#pragma once

#include <filesystem>
#include <string_view>

#include "platform/file_descriptor.hpp"

namespace thalweg::platform {

// Throws InputError with the current errno.
[[noreturn]] void throw_unwritable_path(const std::filesystem::path& path);

// Creates `path` exclusively, with the permissions of `destination` if that exists. Throws if
// `destination` is read-only.
FileDescriptor create_replacement_file(const std::filesystem::path& path,
                                       const std::filesystem::path& destination);

// Writes all of `bytes`, then calls fsync. `display_path` names the file in error messages.
void write_and_sync(const FileDescriptor& file, std::string_view bytes,
                    const std::filesystem::path& display_path);

// Calls fsync on a directory, and returns 0 or an errno value. Async-signal-safe.
int try_sync_directory(const char* path) noexcept;
void sync_directory(const std::filesystem::path& directory);

// Creates `directory` and any missing parents.
void create_synced_directories(const std::filesystem::path& directory);

}  // namespace thalweg::platform
