#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace thalweg::io {

enum class DateOrder { dmy, mdy, ymd };

// The components of a date. Their order may have to be inferred from the rest of the column.
struct ParsedDate {
  std::array<int, 3> numbers;
  std::optional<DateOrder> order;  // Set if the format shows it: "2021-04-03", "3 Apr 2021".
  bool has_short_year = false;
  bool has_dots = false;
  double time_of_day = 0;            // Seconds since midnight.
  std::optional<double> utc_offset;  // Seconds ahead of UTC, if stated.

  // Returns seconds since 1970, or nullopt if the date is invalid. Uses `default_order` if `order`
  // is unset.
  std::optional<double> to_time(DateOrder default_order) const;
};

// Parses "2021-04-03T09:30", "3/4/21 9:30 AM", "Sat, 3 April 2021", "2021년 4월 3일" or "2021-04".
std::optional<ParsedDate> parse_date(std::string_view text);

// Returns true for "3 Apr", "4/3" or "4月3日".
bool is_date_without_year(std::string_view text);

}  // namespace thalweg::io
