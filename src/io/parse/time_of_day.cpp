#include "io/parse/time_of_day.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/numeral.hpp"
#include "io/parse/zone.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

enum class Meridiem { none, am, pm };

// Korean and Chinese markers, which precede the hour.
constexpr std::array<std::pair<std::string_view, Meridiem>, 4> meridiem_prefixes{
    {{"오전", Meridiem::am},
     {"오후", Meridiem::pm},
     {"上午", Meridiem::am},
     {"下午", Meridiem::pm}}};

std::optional<int> consume_two_digits(std::string_view& text) {
  const std::size_t length = std::ranges::find_if_not(text, is_digit) - text.begin();
  if (length == 0 || length > 2) return {};
  const int value = length == 1 ? text[0] - '0' : (text[0] - '0') * 10 + (text[1] - '0');
  text.remove_prefix(length);
  return value;
}

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Parses the text after the digits: "PM", a time zone, or both. Returns nullopt for anything else.
std::optional<Meridiem> parse_meridiem_suffix(std::string_view suffix) {
  if (trim(suffix).empty() || suffix == "Z") return Meridiem::none;
  const std::string key = water::make_lookup_key(suffix);
  const bool is_zone = suffix.size() <= 14 && !is_digit(trim(suffix)[0]) && suffix[0] != ':';
  if (!is_zone) return {};
  if (key.starts_with("am")) return Meridiem::am;
  return key.starts_with("pm") ? Meridiem::pm : Meridiem::none;
}

std::optional<double> to_seconds_of_day(int hour, int minute, double second) {
  if (minute > 59 || second > 60 || hour * 60 + minute > 24 * 60) return {};
  return hour * 3600 + minute * 60 + second;
}

}  // namespace

std::optional<double> parse_time_of_day(std::string_view text) {
  Meridiem meridiem = Meridiem::none;
  for (const auto& [word, prefix_meridiem] : meridiem_prefixes) {
    if (consume_prefix(text, word)) meridiem = prefix_meridiem;
  }
  consume_prefix(text, " ");
  const std::optional<int> hour = consume_two_digits(text);
  if (!hour || !consume_prefix(text, ":")) return {};
  const std::optional<int> minute = consume_two_digits(text);
  const std::optional<int> second = consume_prefix(text, ":") ? consume_two_digits(text) : 0;
  if (consume_prefix(text, ".") || consume_prefix(text, ","))
    text = {std::ranges::find_if_not(text, is_digit), text.end()};
  const std::optional<Meridiem> suffix_meridiem = parse_meridiem_suffix(text);
  if (!minute || !second || !suffix_meridiem) return {};
  meridiem = std::max(meridiem, *suffix_meridiem);
  if (meridiem == Meridiem::none || *hour > 12) return to_seconds_of_day(*hour, *minute, *second);
  return to_seconds_of_day(*hour % 12 + (meridiem == Meridiem::pm ? 12 : 0), *minute, *second);
}

std::optional<double> parse_time_of_day_offset(std::string_view text, bool is_iso) {
  const std::size_t end = text.find_first_not_of("0123456789:.,", text.find(':'));
  if (end == std::string_view::npos) return {};
  // "9:30-10:30" is a time range, not an offset.
  if (text[end] == '-' && !is_iso && std::ranges::count(text.substr(0, end), ':') < 2) return {};
  std::string_view zone = trim(text.substr(end));
  for (const std::string_view meridiem : {"AM", "PM", "am", "pm"}) consume_prefix(zone, meridiem);
  return zone.empty() ? std::nullopt : parse_fixed_zone(trim(zone));
}

std::optional<double> parse_time_of_day_lenient(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 0 || *number > 2400) return parse_time_of_day(text);
  if (*number < 1) return std::round(*number * seconds_per_day);
  if (*number != std::floor(*number)) return {};
  const int digits = static_cast<int>(*number);
  return to_seconds_of_day(digits / 100, digits % 100, 0);
}

std::size_t find_time_of_day_start(std::string_view text) {
  std::size_t start = text.find(':');
  if (start == std::string_view::npos) return text.size();
  const std::size_t colon = start;
  while (start > 0 && is_digit(text[start - 1])) --start;
  // SAS puts a colon between the year and the hour: "01JAN20:09:30:00".
  const bool follows_month = start >= 3 && text[start - 1] >= 'A' &&
                             parse_month_name(text.substr(start - 3, 3)).has_value();
  if (colon - start == 4 || follows_month) return colon + 1;
  const std::string_view preceding_text = trim(text.substr(0, start));
  for (const auto& [word, meridiem] : meridiem_prefixes) {
    if (preceding_text.ends_with(word)) return text.rfind(word, start);
  }
  return start;
}

}  // namespace thalweg::io
