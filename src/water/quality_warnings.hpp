#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/diagnostic.hpp"
#include "table/column.hpp"

namespace thalweg::water {

// Returns data quality warnings for `column`: varying detection limits, zeros that may be
// non-detects, and outlying coordinates. `file_rows` gives the row numbers for the messages.
std::vector<Diagnostic> find_quality_warnings(const table::Column& column,
                                              std::span<const std::uint32_t> file_rows);

}  // namespace thalweg::water
