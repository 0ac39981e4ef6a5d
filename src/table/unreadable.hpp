#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "table/table.hpp"

namespace thalweg::table {

// Returns the error, with a remedy, for a cell whose `text` is not of the column's `type`.
Diagnostic describe_unreadable_cell(const std::string& location, const std::string& text,
                                    ColumnType type);
// Returns the error for the first over-range cell in `column.unreadable`, or else for its first
// cell.
Diagnostic describe_unreadable_column(const Table& table, const Column& column);

}  // namespace thalweg::table
