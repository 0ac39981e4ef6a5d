#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace thalweg::platform {

// Owns the result of a call such as `open`, which is negative if the call failed.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor() {
    if (is_open()) close(descriptor_);
  }

  // Throws std::system_error with the current errno if `descriptor` is negative.
  static FileDescriptor require_open(int descriptor) {
    if (descriptor < 0) throw std::system_error(errno, std::generic_category());
    return FileDescriptor(descriptor);
  }

  bool is_open() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace thalweg::platform
