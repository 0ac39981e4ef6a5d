// Files are copied into memory and never mapped, because accessing a mapping after another process
// has truncated the file raises SIGBUS.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <span>
#include <string>

#include "platform/file_descriptor.hpp"

namespace thalweg::platform {

class FileReader {
 public:
  // Opens a file, or standard input for "-", and records its size and modification time.
  explicit FileReader(const std::filesystem::path& path);

  // Returns the bytes that a regular file had when it was opened, or a stream up to its end.
  // Throws InputError if the file has been truncated, or was overwritten during the read.
  std::string read_all() const;

 private:
  std::string read_stream() const;
  void read_range(std::size_t offset, std::span<char> buffer) const;
  void require_unchanged(std::string_view bytes) const;
  void check_size(std::size_t byte_count) const;
  [[noreturn]] void throw_read_error() const;
  [[noreturn]] void throw_modified_error() const;

  std::filesystem::path path_;
  FileDescriptor file_;
  struct stat initial_status_{};
};

}  // namespace thalweg::platform
