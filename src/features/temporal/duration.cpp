#include "features/temporal/duration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "features/preprocess/temporal_feature_spec.hpp"

namespace thalweg::features {
namespace {

struct TimeUnit {
  double seconds;
  std::string_view aliases;
};

// "m" is excluded because it could mean minutes or months.
constexpr std::array<TimeUnit, 5> time_units{{{7 * one_day_in_seconds, "w,week,weeks"},
                                              {one_day_in_seconds, "d,day,days"},
                                              {3600, "h,hr,hour,hours"},
                                              {60, "min,minute,minutes"},
                                              {1, "s,sec,second,seconds"}}};

}  // namespace

double parse_duration(std::string_view text, std::string_view flag) {
  text = trim(text);
  const std::size_t number_length = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string unit_name = normalize_name(trim(text.substr(number_length)));
  const auto* const unit = std::ranges::find_if(time_units, [&](const TimeUnit& candidate) {
    return std::ranges::contains(split(candidate.aliases, ','), unit_name);
  });
  const double seconds =
      unit == time_units.end()
          ? 0
          : parse_number(text.substr(0, number_length)).value_or(0) * unit->seconds;
  if (seconds < 1 || seconds > max_duration) {
    throw_input_error(
        "{}: \"{}\" is not a duration from a second to a century. Give a number and one of s, min, "
        "h, d or w, as in 30min or 7d.",
        flag, text);
  }
  return std::round(seconds);
}

std::vector<double> parse_durations(std::span<const std::string> lists, std::string_view flag) {
  std::set<double> durations;
  for (const std::string& text : split(join(lists, ","), ','))
    durations.insert(parse_duration(text, flag));
  return {durations.begin(), durations.end()};
}

std::string format_duration(double seconds) {
  const TimeUnit& unit = *std::find_if(
      time_units.begin() + 1, time_units.end() - 1,
      [&](const TimeUnit& candidate) { return std::fmod(seconds, candidate.seconds) == 0; });
  return fmt::format("{:.0f}{}", seconds / unit.seconds, split(unit.aliases, ',').front());
}

}  // namespace thalweg::features
