// A time is seconds since 1970-01-01 in the file's local time, with no time zone.
#pragma once

#include <string>

namespace thalweg::table {

// Returns ISO 8601 text such as "2020-03-01T09:30:00", or "" if `seconds` is NaN.
std::string format_time(double seconds);

// Like `format_time`, but omits the time of day at midnight.
std::string format_time_compact(double seconds);

}  // namespace thalweg::table
