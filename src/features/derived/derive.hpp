// Derived columns, which are computed from other (source) columns.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/derived/options.hpp"
#include "table/table.hpp"

namespace thalweg::features {

inline const std::vector<std::string> index_names{"ccme", "iqa", "geometric5"};

// Appends the columns in `definitions`. Each definition is NAME=ARITHMETIC or a comma-separated
// list of built-in names, and may refer to earlier ones. Invalidates pointers to the columns of
// `table`.
void add_derived_columns(table::Table& table, std::span<const std::string> definitions,
                         const IndexOptions& options);

}  // namespace thalweg::features
