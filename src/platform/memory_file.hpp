#pragma once

#include <string>

#include "platform/file_descriptor.hpp"

namespace thalweg::platform {

// An anonymous file in memory, for a writer that requires a path or a descriptor.
class MemoryFile {
 public:
  // Throws std::system_error if the file cannot be created.
  MemoryFile();

  int get_descriptor() const { return file_.get(); }
  // The path is valid only in this process, and until this object is destroyed.
  std::string get_path() const;
  std::string read_all() const;

 private:
  FileDescriptor file_;
};

}  // namespace thalweg::platform
