#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

// Returns whether `header` names a year, month, day, hour or minute.
bool is_date_part_header(std::string_view header);

// Adds a field "date" built from the year field and any month, day or day-of-year fields. Returns
// false if `sheet` has no year field.
bool join_date_parts(TextTable& sheet, std::vector<Diagnostic>& notes);

// Returns the 1-based month of each row, or NaN. Returns an empty vector if `sheet` has no month
// field.
std::vector<double> read_month_field(const TextTable& sheet);

// Returns a time-of-day field built from the hour and minute fields, or nullopt if there is no hour
// field.
std::optional<Field> join_time_of_day_parts(TextTable& sheet);

}  // namespace thalweg::io
