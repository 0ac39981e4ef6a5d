// Replaces one file: write a temporary file beside it, fsync, rename, and fsync the directory.
// The writer holds an flock on the temporary file, so an unlocked one belongs to a dead process.
#pragma once

#include <filesystem>
#include <string_view>

namespace thalweg::platform {

// Follows a symbolic link at `path`, and keeps the permissions of an existing file.
void replace_file_atomically(const std::filesystem::path& path, std::string_view bytes);

// Removes the temporary files that killed processes left in `directory`.
void remove_stale_temporary_files(const std::filesystem::path& directory);

}  // namespace thalweg::platform
