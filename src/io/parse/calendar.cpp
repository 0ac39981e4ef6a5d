#include "io/parse/calendar.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "io/parse/numeral.hpp"
#include "io/parse/time_of_day.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {

constexpr int min_valid_year = 1800, max_valid_year = 2200;

namespace {

// Parses `digits` as YYYY[MM[DD[hh[mm[ss]]]]].
std::optional<NumericTime> parse_digit_timestamp(long digits) {
  std::array<int, 5> parts{1, 1, 0, 0, 0};
  std::size_t part_count = 0;
  for (long rest = digits; rest > 9999; rest /= 100) ++part_count;
  for (std::size_t i = part_count; i-- > 0; digits /= 100) parts[i] = digits % 100;
  const auto [month, day, hour, minute, second] = parts;
  const std::optional<double> midnight = make_midnight_time(digits, month, day);
  if (!midnight || minute > 59 || second > 59 || 60 * hour + minute > 24 * 60) return {};
  using enum NumericTimeFormat;
  return NumericTime{*midnight + 3600 * hour + 60 * minute + second, part_count < 3 ? date_stamp
                                                                     : part_count == 3
                                                                         ? hour_stamp
                                                                         : time_stamp};
}

}  // namespace

std::optional<double> make_midnight_time(int year, int month, int day) {
  if (year < min_valid_year || year > max_valid_year || month > 12 || day > 31) return {};
  const std::chrono::year_month_day civil_date = std::chrono::year{year} / month / day;
  if (!civil_date.ok()) return {};
  return seconds_per_day * std::chrono::sys_days{civil_date}.time_since_epoch().count();
}

double serial_to_time(double days) {
  constexpr double unix_epoch_serial = 25'569;
  return std::round((days - unix_epoch_serial) * seconds_per_day);
}

std::optional<NumericTime> parse_numeric_time(std::string_view cell, bool allows_hour_stamp) {
  using enum NumericTimeFormat;
  const double number =
      parse_numeral(cell, {SeparatorRole::decimal, SeparatorRole::decimal}).value_or(0);
  if (number >= 10'000 && number < 80'000)  // 1927 to 2119.
    return NumericTime{serial_to_time(number), serial};
  if (number >= min_valid_year && number < 1e14 && number == std::floor(number)) {
    const std::optional<NumericTime> stamp = parse_digit_timestamp(static_cast<long>(number));
    // Ten-digit numbers below 1.95e9 are present-day epoch seconds.
    if (stamp && (stamp->format != hour_stamp || (allows_hour_stamp && number >= 1.95e9)))
      return stamp;
  }
  for (const double ticks_per_second : {1.0, 1e3, 1e6, 1e9}) {
    const double seconds = number / ticks_per_second;
    // 1979 to 2096.
    if (seconds >= 3e8 && seconds < 4e9) return NumericTime{std::floor(seconds), epoch};
  }
  return {};
}

std::optional<int> parse_month_name(std::string_view word) {
  static const std::array<water::KeywordSet, 12> months{
      water::KeywordSet("jan, january, januar, janv, janvier, janeiro, ene, enero, gen, gennaio"),
      water::KeywordSet("feb, february, februar, fév, févr, février, fevereiro, febrero, febbraio"),
      water::KeywordSet("mar, march, märz, mrz, mars, março, marzo"),
      water::KeywordSet("apr, april, avr, avril, abr, abril, aprile"),
      water::KeywordSet("may, mai, maio, mayo, mag, maggio"),
      water::KeywordSet("jun, june, juni, juin, junho, junio, giu, giugno"),
      water::KeywordSet("jul, july, juli, juil, juillet, julho, julio, lug, luglio"),
      water::KeywordSet("aug, august, août, ago, agosto"),
      water::KeywordSet("sep, sept, september, septembre, set, setembro, septiembre, settembre"),
      water::KeywordSet("oct, october, okt, oktober, octobre, out, outubro, octubre, ott, ottobre"),
      water::KeywordSet("nov, november, novembre, novembro, noviembre"),
      water::KeywordSet(
          "dec, december, dez, dezember, décembre, dezembro, dic, diciembre, dicembre")};
  const std::string key = water::make_lookup_key(word);
  const auto* match = std::ranges::find_if(
      months, [&](const water::KeywordSet& names) { return names.contains(key); });
  return match == months.end() ? std::nullopt : std::optional<int>(match - months.begin() + 1);
}

}  // namespace thalweg::io
