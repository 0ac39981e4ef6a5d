#pragma once

#include <optional>
#include <string_view>

namespace thalweg::io {

inline constexpr double seconds_per_day = 86'400;

// Returns the seconds since midnight of "9:30", "09:30:05.2" or "2:54 PM". Ignores a trailing time
// zone.
std::optional<double> parse_time_of_day(std::string_view text);

// Returns the UTC offset in seconds of "09:30:00+09:00", "09:30Z" or "9:30 AM EDT", or nullopt if
// `text` has none. `is_iso` is true if a "T" preceded `text`.
std::optional<double> parse_time_of_day_offset(std::string_view text, bool is_iso);

// Like `parse_time_of_day`, but also accepts "930", "0930" and a fraction of a day. For columns
// whose header names a time.
std::optional<double> parse_time_of_day_lenient(std::string_view text);

// Returns the index at which the time of day begins in a date string, or `text.size()`.
std::size_t find_time_of_day_start(std::string_view text);

}  // namespace thalweg::io
