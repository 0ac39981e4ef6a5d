// Finds rows that equal an earlier row in every column except identifiers, which a copy may
// renumber.
#pragma once

#include <span>
#include <vector>

#include "table/column.hpp"

namespace thalweg::io {

// Returns the duplicates among `rows`, ascending. With `excludes_chance_matches`, omits rows whose
// few coarse values could match by chance.
std::vector<RowIndex> find_duplicate_rows(std::vector<const table::Column*> columns,
                                          std::span<const RowIndex> rows,
                                          bool excludes_chance_matches);

}  // namespace thalweg::io
