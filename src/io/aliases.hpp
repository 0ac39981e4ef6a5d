#pragma once

#include "table/table.hpp"

namespace thalweg::io {

// Makes the column names unique, and adds shorter aliases: "Dissolved oxygen (DO)" gets the aliases
// "Dissolved oxygen" and "DO".
void resolve_column_names(table::Table& table);

}  // namespace thalweg::io
