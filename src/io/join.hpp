#pragma once

#include <vector>

#include "table/table.hpp"

namespace thalweg::io {

// Returns the full outer join, sorted by time, of tables with different parameters of the same
// samples. Rows match on time, station and depth, or on their identifiers if the tables have none
// of those. The nth row with a given key in one table matches the nth in another.
table::Table join_tables(std::vector<table::Table> tables);

}  // namespace thalweg::io
