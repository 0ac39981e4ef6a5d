#pragma once

#include <string_view>

#include "table/column.hpp"

namespace thalweg::io {

// Returns the role that the header of `column` implies. The default is `measurement`.
table::ColumnRole infer_role_from_header(const table::Column& column);

// Distinguishes categories from text that differs in nearly every row, which no model can use.
void classify_labels(table::Column& column);

bool is_date_header(std::string_view header);
// Returns whether any word of `header` refers to time: "unix_time", "Sampled at",
// "COLLECTION_START".
bool mentions_time(std::string_view header);
bool is_time_of_day_header(std::string_view header);

// Changes the role of a numeric column that is a row counter or a logger diagnostic.
void classify_numbers(table::Column& column);

}  // namespace thalweg::io
