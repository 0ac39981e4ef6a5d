// A duration is a whole number of seconds.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg::features {

inline constexpr double one_day_in_seconds = 86'400;

// Parses "90s", "30min", "1.5h", "7d" or "2w" into seconds. Throws an InputError that names `flag`
// for other text.
double parse_duration(std::string_view text, std::string_view flag);
// Returns the distinct durations in the comma-separated `lists`, in ascending order.
std::vector<double> parse_durations(std::span<const std::string> lists, std::string_view flag);

// Formats `seconds` in the largest unit, up to days, that divides it exactly: "25h".
std::string format_duration(double seconds);

}  // namespace thalweg::features
