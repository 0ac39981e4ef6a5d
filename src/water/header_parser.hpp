#pragma once

#include <string>
#include <string_view>

namespace thalweg::water {

// The components of a column header.
struct HeaderParts {
  std::string stem;  // Without the unit: "TP" of "TP (mg/L)", "TP, mg/L" or "TP_mgL".
  std::string unit;
  // The display name: `stem` if the unit is a delimited suffix, otherwise the whole header.
  std::string name;
};

HeaderParts parse_header(std::string_view header);

// Longer text is not searched for a unit or parameter, because the search takes quadratic time.
inline constexpr std::size_t max_name_bytes = 400;

// Returns `text` truncated at a character boundary to at most `max_bytes`, including a trailing
// "...". Text that fits is returned unchanged.
std::string truncate_utf8(std::string_view text, std::size_t max_bytes = max_name_bytes);

}  // namespace thalweg::water
