#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/diagnostic.hpp"
#include "table/column.hpp"

namespace thalweg::water {

// Replaces physically impossible values (pH 74, a negative concentration) with NaN, and returns a
// note that lists them, or nullopt if there are none. Extreme but possible values are kept.
// `file_rows` gives the row numbers for the note.
std::optional<Diagnostic> mask_out_of_range_values(table::Column& column,
                                                   std::span<const std::uint32_t> file_rows);

}  // namespace thalweg::water
