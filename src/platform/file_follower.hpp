#pragma once

#include <cstdint>
#include <string>

#include "platform/file_descriptor.hpp"

namespace thalweg::platform {

// Reads a stream until it ends, or follows a regular file as it grows.
class FileFollower {
 public:
  // "-" is standard input. Throws InputError if `path` cannot be opened.
  explicit FileFollower(std::string path);

  // Returns the next bytes, or an empty string if none are available. Does not block.
  std::string read_block();
  // Blocks for a short poll timeout, or until a stream has more input.
  void wait_for_input() const;
  // Always false for a regular file.
  bool has_ended() const { return has_ended_; }
  std::string get_name() const { return path_ == "-" ? "standard input" : path_; }

  // Returns whether the bytes that were read last have since been truncated or overwritten.
  bool was_rewritten() const;
  // Returns whether the path now refers to another, non-empty file, as after log rotation.
  bool was_replaced() const;
  // Opens the path again, and returns whether reading restarts at offset 0. With `can_resume`, it
  // continues at the current offset if the new file has the old contents as a prefix.
  bool reopen(bool can_resume);

 private:
  [[noreturn]] void throw_read_error() const;

  std::string path_;
  FileDescriptor file_;
  bool is_regular_file_ = false, has_ended_ = false;
  std::int64_t offset_ = 0;
  std::string last_bytes_;  // The bytes before `offset_`, to detect a rewritten file.
};

}  // namespace thalweg::platform
