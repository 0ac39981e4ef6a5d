#pragma once

#include <vector>

#include "table/table.hpp"

namespace thalweg::io {

// Concatenates the rows of `tables`. Columns are matched by name, and converted to the first stated
// unit.
table::Table stack_tables(std::vector<table::Table> tables);

}  // namespace thalweg::io
