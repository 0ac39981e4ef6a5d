#pragma once

#include <string>
#include <string_view>

namespace thalweg::io {

// Returns the separator in Excel's "sep=;" line, or else the one that splits the most lines into
// the same number of cells.
char detect_field_separator(const std::string& source, std::string_view text);

}  // namespace thalweg::io
