#include "platform/file_reader.hpp"

#include <fcntl.h>

#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "platform/memory.hpp"

namespace thalweg::platform {

FileReader::FileReader(const std::filesystem::path& path)
    : path_(path),
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_.is_open() || fstat(file_.get(), &initial_status_) != 0) throw_read_error();
}

std::string FileReader::read_all() const {
  constexpr std::size_t block_size = 8 << 20;
  const std::size_t size = initial_status_.st_size;
  // Standard input may be partly consumed, and the files in /proc report a size of 0.
  if (path_ == "-" || !S_ISREG(initial_status_.st_mode) || size == 0) return read_stream();
  check_size(size);
  std::string bytes;
  bytes.resize_and_overwrite(size, [&](char* data, std::size_t) {
    advise_huge_pages(data, size);
    return size;
  });
  if (size <= block_size) {
    read_range(0, bytes);
  } else {
    parallel_for_blocks(size, block_size, [&](std::size_t begin, std::size_t end) {
      read_range(begin, std::span(bytes).subspan(begin, end - begin));
    });
  }
  require_unchanged(bytes);
  return bytes;
}

std::string FileReader::read_stream() const {
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(file_.get(), block.data(), block.size()))) {
    if (count < 0) throw_read_error();
    check_size(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  struct stat status{};
  if (fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode) &&
      status.st_size < initial_status_.st_size)
    throw_modified_error();
  return bytes;
}

void FileReader::read_range(std::size_t offset, std::span<char> buffer) const {
  while (!buffer.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pread(file_.get(), buffer.data(), buffer.size(), offset));
    if (count < 0) throw_read_error();
    if (count == 0) throw_modified_error();
    offset += count;
    buffer = buffer.subspan(count);
  }
}

// The metadata cannot distinguish an append from a rewrite, so a modified file is read again.
void FileReader::require_unchanged(std::string_view bytes) const {
  struct stat status{};
  if (fstat(file_.get(), &status) != 0) throw_read_error();
  if (status.st_size == initial_status_.st_size &&
      status.st_mtim.tv_sec == initial_status_.st_mtim.tv_sec &&
      status.st_mtim.tv_nsec == initial_status_.st_mtim.tv_nsec)
    return;
  std::array<char, 1 << 16> block;
  for (std::size_t offset = 0; offset < bytes.size(); offset += block.size()) {
    const std::string_view expected = bytes.substr(offset, block.size());
    read_range(offset, std::span(block).first(expected.size()));
    if (expected != std::string_view(block.data(), expected.size())) throw_modified_error();
  }
}

void FileReader::check_size(std::size_t byte_count) const {
  if (byte_count <= max_input_file_bytes) return;
  throw_input_error("{} is past the limit of {} MB. Check the path, or give the file in parts.",
                    path_ == "-" ? "standard input" : path_.string(), max_input_file_bytes >> 20);
}

void FileReader::throw_read_error() const {
  throw_input_error("{}: cannot read it: {}. Check the path.", path_.string(), strerror(errno));
}

void FileReader::throw_modified_error() const {
  throw_input_error(
      "{} was truncated or overwritten while it was being read. Retry once it is complete.",
      path_ == "-" ? "standard input" : path_.string());
}

}  // namespace thalweg::platform
