// The header of the stored JSON formats, which later versions must be able to read.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace thalweg::document {

// Returns the start of a JSON object, up to and including a comma. Readers identify the format by
// these bytes.
// Adding a field keeps `version`; removing a field or changing its meaning increments it.
inline std::string format_json_header(std::string_view format, int version) {
  return fmt::format(R"({{"format":"thalweg {}","format_version":{},"thalweg_version":"{}",)",
                     format, version, THALWEG_VERSION);
}

}  // namespace thalweg::document
