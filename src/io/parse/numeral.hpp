// Parses numerals: numbers with locale-specific decimal and grouping separators, such as "1 234,5".
#pragma once

#include <optional>
#include <string_view>

namespace thalweg::io {

// The role of a single point or comma before exactly three digits, as in "1.234" and "1,234". All
// other numerals are unambiguous.
enum class SeparatorRole { decimal, grouping, unknown };
struct NumberFormat {
  SeparatorRole point = SeparatorRole::decimal, comma = SeparatorRole::grouping;
};

// The separators that a numeral uses unambiguously, or its one ambiguous separator. 0 means none.
struct SeparatorUsage {
  char decimal = 0, grouping = 0, ambiguous = 0;
};

std::optional<SeparatorUsage> detect_separators(std::string_view numeral);

// Returns nullopt if `numeral` is invalid, or if the role of its separator is unknown.
std::optional<double> parse_numeral(std::string_view numeral, NumberFormat number_format);

// Returns the numeral in a cell such as "<1,5 mg/L", or an empty view if `cell` has no digit.
std::string_view find_numeral(std::string_view cell);

inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

}  // namespace thalweg::io
