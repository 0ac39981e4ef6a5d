#pragma once

#include "io/long_format/layout.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Returns the long table `sheet` with one row per sample. Each row has the file row of its sample's
// first result.
table::Table pivot_long_table(TextTable sheet, const LongLayout& layout,
                              const ReadOptions& options);

}  // namespace thalweg::io
