#pragma once

#include "io/options.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Throws InputError if `table` was read as one sample per row but has a second header in its body,
// or a column that names each value's parameter.
void require_plausible_layout(const table::Table& table, const ReadOptions& options);

}  // namespace thalweg::io
