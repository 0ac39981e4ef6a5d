#pragma once

#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace thalweg::inference {

// Returns `notes` with "FILE: " before each message, and `file` in the argument "origin_file".
inline std::vector<Diagnostic> prefix_with_file(std::vector<Diagnostic> notes,
                                                std::string_view file) {
  for (Diagnostic& note : notes) {
    note.message_template.insert(0, "{origin_file}: ");
    note.arguments.emplace("origin_file", file);
  }
  return notes;
}

}  // namespace thalweg::inference
