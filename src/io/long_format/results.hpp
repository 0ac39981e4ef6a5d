#pragma once

#include <string_view>
#include <vector>

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// The results of a long table, after their qualifiers and limits are applied.
struct QualifiedResults {
  StringColumn cells;  // As a wide table would have them: "0.3", "<0.05", "ND".
  // For each row whose number is a limit with a unit of its own, the field with that unit.
  std::vector<const Field*> limit_units;
};

// Returns the positive number in `cell`, or 0 if it has none, as for CEDEN's -88. The result is
// used only in comparisons, so the ambiguity of "1,234" is harmless.
double parse_magnitude(std::string_view cell);

// Returns the results with qualifiers and limits applied, and counts the qualifiers in
// `sheet.notes`. Throws InputError for a qualifier that the dialect does not list.
QualifiedResults qualify_results(TextTable& sheet, const LongLayout& layout);

}  // namespace thalweg::io
