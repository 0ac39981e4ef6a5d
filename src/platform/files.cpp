#include "platform/files.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <cstdio>

#include "base/error.hpp"
#include "platform/atomic_file.hpp"
#include "platform/durable_io.hpp"
#include "platform/file_reader.hpp"

namespace thalweg::platform {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path) { return FileReader(path).read_all(); }

std::string compute_checksum(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

void require_not_input(const fs::path& path, std::span<const std::string> input_paths) {
  std::error_code ignored;
  for (const std::string& input_path : input_paths) {
    if (fs::equivalent(path, input_path == "-" ? "/dev/stdin" : input_path, ignored)) {
      throw_input_error("{} is an input, and would be lost. Write to another path.", path.string());
    }
  }
}

void write_file(const fs::path& path, std::string_view bytes,
                std::span<const std::string> input_paths) {
  if (path == "-") {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
        std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    return;
  }
  require_not_input(path, input_paths);
  if (!fs::exists(path) || fs::is_regular_file(path)) return replace_file_atomically(path, bytes);
  // A pipe or a device is written to, not replaced.
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.is_open()) throw_unwritable_path(path);
  write_and_sync(file, bytes, path);
}

}  // namespace thalweg::platform
