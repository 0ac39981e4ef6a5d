#include "platform/memory_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include "platform/files.hpp"

namespace thalweg::platform {

MemoryFile::MemoryFile()
    : file_(FileDescriptor::require_open(memfd_create("thalweg", MFD_CLOEXEC))) {}

std::string MemoryFile::get_path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

std::string MemoryFile::read_all() const { return read_bytes(get_path()); }

}  // namespace thalweg::platform
