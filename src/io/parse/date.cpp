#include "io/parse/date.hpp"

#include <algorithm>
#include <charconv>

#include "io/parse/calendar.hpp"
#include "io/parse/numeral.hpp"
#include "io/parse/time_of_day.hpp"
#include "table/time_zone.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

struct DateTokens {
  std::array<int, 3> numbers{}, digit_counts{};
  std::size_t count = 0;
  int month = 0;  // 0 unless the month is given by name.
  bool month_is_first = false;
};

// Parses the `text` between two numbers. Returns false unless it has only separators, a month name
// or ignored words.
bool parse_date_words(std::string_view text, DateTokens& tokens) {
  static const water::KeywordSet ignored_words(
      "T, at, of, de, st, nd, rd, th, 年, 月, 日, 년, 월, 일, Mon, Tue, Wed, Thu, Fri, Sat, Sun, "
      "Monday, "
      "Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday");
  if (text.size() == 1 && std::string_view("-/. T:").contains(text[0])) return true;
  const std::vector<std::string> words = water::tokenize(text);
  for (const std::string& word : words) {
    if (ignored_words.contains(word)) continue;
    const std::optional<int> month = parse_month_name(word);
    if (!month || tokens.month != 0) return false;
    tokens.month = *month;
    tokens.month_is_first = tokens.count == 0;
  }
  return !words.empty() || text.find_first_not_of("-/., ") == std::string_view::npos;
}

std::optional<DateTokens> tokenize_date(std::string_view text) {
  DateTokens tokens;
  for (const char* next = text.begin(); next != text.end();) {
    const char* digits = std::find_if(next, text.end(), is_digit);
    if (digits != next && !parse_date_words({next, digits}, tokens)) return {};
    if (digits == text.end()) break;
    next = std::find_if_not(digits, text.end(), is_digit);
    if (tokens.count == 3 || next - digits > 4 || next - digits == 3) return {};
    std::from_chars(digits, next, tokens.numbers[tokens.count]);
    tokens.digit_counts[tokens.count++] = static_cast<int>(next - digits);
  }
  return tokens;
}

std::optional<ParsedDate> make_named_month_date(const DateTokens& tokens) {
  const bool is_month_only =
      tokens.count == 1 && (tokens.digit_counts[0] == 4 || tokens.month_is_first);
  if (!is_month_only && tokens.count != 2) return {};
  const std::size_t year_index = is_month_only || tokens.digit_counts[0] == 4 ? 0 : 1;
  if (tokens.digit_counts[year_index] == 1) return {};
  return ParsedDate{{tokens.numbers[year_index], tokens.month,
                     is_month_only ? 1 : tokens.numbers[1 - year_index]},
                    DateOrder::ymd,
                    tokens.digit_counts[year_index] == 2};
}

std::optional<ParsedDate> make_numeric_date(const DateTokens& tokens, std::string_view text) {
  const auto [first, second, third] = tokens.numbers;
  const bool has_dots = text.contains('.');
  if (tokens.count == 2 && !has_dots && text.find_first_of(", ") == std::string_view::npos) {
    if (tokens.digit_counts[0] == 4) return ParsedDate{{first, second, 1}, DateOrder::ymd};
    if (tokens.digit_counts[1] == 4) return ParsedDate{{second, first, 1}, DateOrder::ymd};
  }
  if (tokens.count != 3 || tokens.digit_counts[1] == 4) return {};
  if (tokens.digit_counts[0] == 4) return ParsedDate{tokens.numbers, DateOrder::ymd};
  if (tokens.digit_counts[2] == 1) return {};
  return ParsedDate{tokens.numbers, {}, tokens.digit_counts[2] == 2, has_dots};
}

// A fast path for ISO 8601, the format of most large files.
std::optional<ParsedDate> parse_iso_date(std::string_view text) {
  constexpr std::string_view pattern = "0000-00-00 00:00:00";
  if (text.size() != 10 && text.size() != 16 && text.size() < pattern.size()) return {};
  std::string_view zone = text.substr(std::min(text.size(), pattern.size()));
  text.remove_suffix(zone.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (pattern[i] == '0' ? !is_digit(text[i])
                          : text[i] != pattern[i] && (i != 10 || text[i] != 'T'))
      return {};
  }
  const auto parse_two_digits = [&](std::size_t index) {
    return index < text.size() ? (text[index] - '0') * 10 + text[index + 1] - '0' : 0;
  };
  if (parse_two_digits(11) > 23 || parse_two_digits(14) > 59 || parse_two_digits(17) > 59)
    return {};
  if (zone.starts_with('.'))
    zone = {std::find_if_not(zone.begin() + 1, zone.end(), is_digit), zone.end()};
  const std::optional<double> utc_offset =
      zone.empty() ? std::nullopt : table::parse_utc_offset(zone);
  if (!zone.empty() && !utc_offset) return {};
  return ParsedDate{.numbers = {parse_two_digits(0) * 100 + parse_two_digits(2),
                                parse_two_digits(5), parse_two_digits(8)},
                    .order = DateOrder::ymd,
                    .time_of_day = parse_two_digits(11) * 3600.0 + parse_two_digits(14) * 60 +
                                   parse_two_digits(17),
                    .utc_offset = utc_offset};
}

// Parses "20210403T101500Z", "20210403_1015" or "20210403 10:15".
std::optional<ParsedDate> parse_compact_date(std::string_view text) {
  constexpr std::size_t date_size = 8;
  if (text.size() < date_size + 5 || !std::string_view("T _-").contains(text[date_size]) ||
      !std::ranges::all_of(text.substr(0, date_size), is_digit))
    return {};
  std::string time_of_day(text.substr(date_size + 1));
  const auto digit_count = std::ranges::find_if_not(time_of_day, is_digit) - time_of_day.begin();
  if (digit_count == 6) time_of_day.insert(4, ":");
  if (digit_count == 4 || digit_count == 6) time_of_day.insert(2, ":");
  const std::optional<double> seconds = parse_time_of_day(time_of_day);
  if (!seconds) return {};
  const int digits = std::stoi(std::string(text.substr(0, date_size)));
  return ParsedDate{.numbers = {digits / 10'000, digits / 100 % 100, digits % 100},
                    .order = DateOrder::ymd,
                    .time_of_day = *seconds,
                    .utc_offset = parse_time_of_day_offset(time_of_day, true)};
}

// Parses "14:05 23/04/2021" or "2:05 PM 4/23/2021".
std::optional<ParsedDate> parse_time_then_date(std::string_view text) {
  const std::size_t space = text.rfind(' ');
  if (space == std::string_view::npos || text.substr(space).contains(':')) return {};
  const std::optional<double> time_of_day = parse_time_of_day(text.substr(0, space));
  std::optional<ParsedDate> date = time_of_day ? parse_date(text.substr(space + 1)) : std::nullopt;
  if (date) date->time_of_day = *time_of_day;
  return date;
}

}  // namespace

std::optional<double> ParsedDate::to_time(DateOrder default_order) const {
  auto [year, month, day] = numbers;
  if (order.value_or(default_order) != DateOrder::ymd) std::swap(year, day);
  if (order.value_or(default_order) == DateOrder::mdy) std::swap(month, day);
  if (has_short_year) year += year < 50 ? 2000 : 1900;
  const std::optional<double> midnight = make_midnight_time(year, month, day);
  return midnight ? std::optional(*midnight + time_of_day) : std::nullopt;
}

std::optional<ParsedDate> parse_date(std::string_view text) {
  if (const std::optional<ParsedDate> iso = parse_iso_date(text)) return iso;
  if (text.size() > 64 || text.starts_with('-') || std::ranges::none_of(text, is_digit)) return {};
  if (const std::optional<ParsedDate> compact = parse_compact_date(text)) return compact;
  const std::size_t time_start = find_time_of_day_start(text);
  if (time_start == 0) return parse_time_then_date(text);
  const std::optional<double> time_of_day =
      time_start == text.size() ? 0 : parse_time_of_day(text.substr(time_start));
  const std::optional<DateTokens> tokens = tokenize_date(text.substr(0, time_start));
  if (!time_of_day || !tokens) return {};
  auto date = tokens->month != 0 ? make_named_month_date(*tokens)
                                 : make_numeric_date(*tokens, text.substr(0, time_start));
  if (!date) return {};
  date->time_of_day = *time_of_day;
  date->utc_offset =
      parse_time_of_day_offset(text.substr(time_start), text.substr(0, time_start).ends_with('T'));
  return date;
}

bool is_date_without_year(std::string_view text) {
  const std::optional<DateTokens> tokens = text.size() <= 24 ? tokenize_date(text) : std::nullopt;
  if (!tokens) return false;
  const auto [first, second, third] = tokens->numbers;
  if (tokens->month != 0) return tokens->count == 1 && first >= 1 && first <= 31;
  return tokens->count == 2 && std::min(first, second) >= 1 && std::min(first, second) <= 12 &&
         std::max(first, second) <= 31 &&
         (text.contains('/') || text.contains("月") || text.contains("월"));
}

}  // namespace thalweg::io
