#pragma once

#include <optional>
#include <string_view>

namespace thalweg::io {

// Returns the date's midnight in seconds since 1970, or nullopt unless it is a valid date from 1800
// to 2200.
std::optional<double> make_midnight_time(int year, int month, int day);

// Numeric encodings of a time. Their ranges overlap only for `hour_stamp` and `epoch`, from the
// year 2031.
enum class NumericTimeFormat {
  serial,      // A spreadsheet serial date, in days.
  date_stamp,  // 2021, 202104 or 20210403.
  hour_stamp,  // 2021040310.
  time_stamp,  // 202104031015 or 20210403101500.
  epoch,       // Seconds, or milli-, micro- or nanoseconds, since 1970 in UTC.
};
struct NumericTime {
  double time;
  NumericTimeFormat format;
};

std::optional<NumericTime> parse_numeric_time(std::string_view cell, bool allows_hour_stamp = true);

// Converts a spreadsheet serial date to seconds since 1970.
double serial_to_time(double days);

// Returns 1 to 12 for a month name or abbreviation in the main European languages.
std::optional<int> parse_month_name(std::string_view word);

}  // namespace thalweg::io
