// Workbooks and JSON files store typed numbers, but a CellGrid holds only text, in which "1.234"
// may also mean 1234. Appending the exponent "e0" to such a number removes the ambiguity.
#pragma once

#include <string>
#include <string_view>

#include "io/parse/numeral.hpp"

namespace thalweg::io {

// Appends "e0" to `numeral`, which is in C notation, if its point is ambiguous.
inline void mark_stored_number(std::string& numeral) {
  if (numeral.size() > 4 && numeral[numeral.size() - 4] == '.' &&
      detect_separators(numeral).value_or(SeparatorUsage{}).ambiguous != 0)
    numeral += "e0";
}

// Returns `cell` without the "e0" suffix, for use as a label or a header.
inline std::string_view unmark_stored_number(std::string_view cell) {
  if (!cell.ends_with("e0")) return cell;
  const std::string_view numeral = cell.substr(0, cell.size() - 2);
  return detect_separators(numeral).value_or(SeparatorUsage{}).ambiguous == '.' ? numeral : cell;
}

}  // namespace thalweg::io
