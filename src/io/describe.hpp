// Formats a table for the `inspect` and `tidy` commands.
#pragma once

#include <string>

#include "table/table.hpp"

namespace thalweg::io {

// Returns a report of how each column was parsed, the changes made and the quality warnings.
std::string describe_as_text(const table::Table& table);
std::string describe_as_json(const table::Table& table);

// Returns the column's header with the current unit of its values.
std::string format_tidy_header(const table::Column& column);

// Returns CSV with one row per sample and units in the headers. Reading it gives the same values.
std::string format_tidy_csv(const table::Table& table);

}  // namespace thalweg::io
