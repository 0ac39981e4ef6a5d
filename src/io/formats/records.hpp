#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/cell_grid.hpp"

namespace thalweg::io {

// The result of parsing whole lines of delimited text.
struct ParsedRecords {
  CellGrid grid;
  std::uint32_t count = 0;  // Includes empty records.
  bool is_valid = true;     // If false, record `count + 1` has invalid quoting.
};

// If `separator` is a space, consecutive spaces count as one separator.
ParsedRecords parse_records(const std::string& source, std::string_view text, char separator);

}  // namespace thalweg::io
