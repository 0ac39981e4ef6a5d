// A table's times are clock times. Where the file states their offsets from UTC, the table has a
// "time zone" column with labels such as "UTC-05:00", which makes each time an instant. Offsets are
// seconds ahead of UTC, and NaN for a row that states none.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/table.hpp"

namespace thalweg::table {

inline constexpr std::string_view time_zone_header = "time zone";

// Parses "Z", "UTC", "+10:00", "-0500", "GMT-4" or "UTC+05:30".
std::optional<double> parse_utc_offset(std::string_view text);
std::string format_utc_offset(double utc_offset);

// Returns an offset for each row, or an empty vector if the table has no "time zone" column.
std::vector<double> get_utc_offsets(const Table& table);
std::optional<double> get_first_utc_offset(const Table& table);
// Adds or replaces the "time zone" column.
void set_utc_offsets(Table& table, std::span<const double> utc_offsets);

// Returns the sample times as a clock at `utc_offset` shows them. A row with no offset keeps its
// time, as do all rows if `utc_offset` is empty. The table must have times.
std::vector<double> get_times_at_offset(const Table& table, std::optional<double> utc_offset);
// Replaces the sample times with the result of `get_times_at_offset`, and updates the "time zone"
// column.
void convert_to_utc_offset(Table& table, double utc_offset);

}  // namespace thalweg::table
