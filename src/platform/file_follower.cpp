#include "platform/file_follower.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "base/error.hpp"
#include "platform/polling.hpp"

namespace thalweg::platform {

FileFollower::FileFollower(std::string path)
    : path_(std::move(path)),
      file_(path_ == "-" ? dup(STDIN_FILENO) : open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_.is_open()) throw_read_error();
  is_regular_file_ = path_ != "-" && std::filesystem::is_regular_file(path_);
}

void FileFollower::throw_read_error() const {
  const char* reason = strerror(errno);
  throw_input_error("{}: cannot read it: {}. Check the path.", get_name(), reason);
}

std::string FileFollower::read_block() {
  constexpr std::size_t block_size = 1 << 16, signature_length = 256;
  if (has_ended_ || !wait_until_ready(file_.get(), IoOperation::read, {})) return {};
  std::array<char, block_size> block;
  const ssize_t size = read(file_.get(), block.data(), block.size());
  if (size < 0) throw_read_error();
  has_ended_ = size == 0 && !is_regular_file_;
  std::string bytes(block.data(), size);
  offset_ += size;
  last_bytes_ += bytes.substr(bytes.size() - std::min(bytes.size(), signature_length));
  last_bytes_.erase(0, last_bytes_.size() - std::min(last_bytes_.size(), signature_length));
  return bytes;
}

// poll always reports a regular file as ready, so for one this only sleeps.
void FileFollower::wait_for_input() const {
  constexpr std::chrono::milliseconds poll_timeout(25);
  wait_until_ready(is_regular_file_ ? -1 : file_.get(), IoOperation::read, poll_timeout);
}

// Compares contents, since the size alone would miss a file that was truncated and has regrown.
bool FileFollower::was_rewritten() const {
  if (!is_regular_file_) return false;
  std::string current_bytes(last_bytes_.size(), '\0');
  return pread(file_.get(), current_bytes.data(), current_bytes.size(),
               offset_ - std::ssize(current_bytes)) != std::ssize(current_bytes) ||
         current_bytes != last_bytes_;
}

// A logger may keep writing to the old file while the new one is empty.
bool FileFollower::was_replaced() const {
  struct stat open_file{}, path_file{};
  return is_regular_file_ && fstat(file_.get(), &open_file) == 0 &&
         stat(path_.c_str(), &path_file) == 0 && path_file.st_size > 0 &&
         (path_file.st_ino != open_file.st_ino || path_file.st_dev != open_file.st_dev);
}

bool FileFollower::reopen(bool can_resume) {
  FileDescriptor new_file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!new_file.is_open()) return false;
  file_ = std::move(new_file);
  if (can_resume && !was_rewritten() && lseek(file_.get(), offset_, SEEK_SET) == offset_)
    return false;
  offset_ = 0;
  last_bytes_.clear();
  return true;
}

}  // namespace thalweg::platform
