#pragma once

#include <span>
#include <string>
#include <vector>

#include "table/table.hpp"

namespace thalweg::dataset {

using Columns = std::vector<const table::Column*>;

// Returns the columns named in the comma-separated `lists`, without duplicates.
Columns find_columns(const table::Table& table, std::span<const std::string> lists);

// Sorts `columns` by header, ignoring case, so that results do not depend on the file's column
// order.
void sort_by_header(Columns& columns);

// Returns the name of `column`, or its full header if another column of `table` has the same name.
std::string get_display_name(const table::Table& table, const table::Column& column);

// Returns `path` without its directory, so that a shared report does not contain local paths.
std::string get_file_name(const std::string& path);

}  // namespace thalweg::dataset
