#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace thalweg::platform {

// Returns the contents of a file, or of standard input for "-". Throws InputError if it cannot be
// read, or is truncated or overwritten during the read. Appending to it meanwhile is allowed.
std::string read_bytes(const std::filesystem::path& path);

// Returns the XXH3-128 hash of `bytes` as 32 hexadecimal digits. It is not cryptographic.
std::string compute_checksum(std::string_view bytes);

struct OutputFile {
  std::string name, bytes;
};

// Throws InputError if `path` refers to the same file as one of `input_paths`.
void require_not_input(const std::filesystem::path& path, std::span<const std::string> input_paths);

// Replaces `path` atomically, or writes to standard output for "-". Throws InputError if `path` is
// one of `input_paths`.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                std::span<const std::string> input_paths = {});

}  // namespace thalweg::platform
