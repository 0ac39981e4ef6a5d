#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace thalweg::io {

// Returns the seconds ahead of UTC of an offset ("+10:00", "GMT-4") or an abbreviation ("EDT").
std::optional<double> parse_fixed_zone(std::string_view text);

// Returns the offset that a header states: "Date Time, GMT-04:00", "datetime_utc", "Time (EST)".
std::optional<double> find_zone_in_header(std::string_view header);

// A fixed offset from UTC, or a zone of the IANA database with its daylight saving rules.
class TimeZone {
 public:
  // Accepts what `parse_fixed_zone` does, a number of hours, and names such as "Europe/Madrid".
  static std::optional<TimeZone> parse(std::string_view text);
  // Accepts only an offset such as "+05:30", or any name in the IANA database, such as "CET".
  static std::optional<TimeZone> parse_identifier(std::string_view text);

  // Returns the UTC offset in force at `local_time`. In the hour that repeats when daylight saving
  // ends, returns the first offset unless that gives an instant before `previous_instant`.
  double get_utc_offset(double local_time, double previous_instant) const;
  // Returns the period around `instant` in which the UTC offset is constant.
  std::chrono::sys_info get_period(std::chrono::sys_seconds instant) const;

 private:
  double fixed_offset_ = 0;
  const std::chrono::time_zone* rules_ = nullptr;
};

}  // namespace thalweg::io
