#include "io/memory/cell_text.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <charconv>

namespace thalweg::io {
namespace {

char* write_two_digits(char* out, std::uint64_t value) {
  *out++ = static_cast<char>('0' + value / 10 % 10);
  *out++ = static_cast<char>('0' + value % 10);
  return out;
}

struct DecimalTriple {
  std::array<char, 3> digits;
  std::uint8_t trimmed_size;  // Without trailing zeros, but at least 1.
};

constexpr std::array<DecimalTriple, 1000> decimal_triples = [] {
  std::array<DecimalTriple, 1000> triples{};
  const auto to_digit = [](int value) { return static_cast<char>('0' + value % 10); };
  for (int i = 0; i < 1000; ++i) {
    triples[i] = {{to_digit(i / 100), to_digit(i / 10), to_digit(i)},
                  static_cast<std::uint8_t>(1 + (i % 100 != 0) + (i % 10 != 0))};
  }
  return triples;
}();

// A fast path for measurements, which have few decimals. Returns null if `value` has more than 6.
char* write_short_decimal(char* out, double value) {
  constexpr std::uint64_t scale = 1'000'000;
  const double magnitude = std::abs(value);
  // Below 1e9 the text has at most 15 digits, so no shorter text gives the same double.
  if (magnitude < 1e-4 || magnitude >= 1e9) return nullptr;
  const auto scaled = static_cast<std::int64_t>(magnitude * scale + 0.5);  // NOLINT(*-roundings)
  if (static_cast<double>(scaled) / scale != magnitude) return nullptr;
  if (value < 0) *out++ = '-';
  out = std::to_chars(out, out + 10, static_cast<std::uint32_t>(scaled / scale)).ptr;
  *out++ = '.';
  const auto fraction = static_cast<std::uint32_t>(scaled % scale);
  const DecimalTriple &high = decimal_triples[fraction / 1000],
                      &low = decimal_triples[fraction % 1000];
  std::ranges::copy(high.digits, out);
  std::ranges::copy(low.digits, out + 3);
  return out + (fraction % 1000 == 0 ? high.trimmed_size : 3 + low.trimmed_size);
}

// Completes the number in [buffer.data(), end). As in stored_number.hpp, "1.234" gets the exponent
// "e0", so that it cannot be read as 1234.
std::string_view finish_float_cell(double value, CellBuffer& buffer, char* end) {
  const double magnitude = std::abs(value);
  if (magnitude >= 1 && magnitude < 1000 && end - buffer.data() > 4 && end[-4] == '.')
    end = std::ranges::copy(std::string_view("e0"), end).out;
  return {buffer.data(), end};
}

template <class Float>
char* write_shortest(char* out, Float value) {
  char* const end = fmt::format_to(out, FMT_COMPILE("{}"), value);
  const bool is_integer_text = std::none_of(out, end, [](char c) { return c == '.' || c > '9'; });
  return is_integer_text ? std::ranges::copy(std::string_view(".0"), end).out : end;
}

char* write_date(char* out, std::chrono::local_days days) {
  const std::chrono::year_month_day date{days};
  const int year = int{date.year()};
  // A year that needs a sign or a fifth digit is written in full, and reported as unreadable.
  out = year >= 0 && year <= 9999 ? write_two_digits(write_two_digits(out, year / 100), year)
                                  : std::to_chars(out, out + 6, year).ptr;
  *out++ = '-';
  out = write_two_digits(out, unsigned{date.month()});
  *out++ = '-';
  return write_two_digits(out, unsigned{date.day()});
}

char* write_hours_and_minutes(char* out, std::chrono::seconds time) {
  out = write_two_digits(out, time.count() / 3600);
  *out++ = ':';
  return write_two_digits(out, time.count() / 60 % 60);
}

char* write_time_of_day(char* out, std::chrono::seconds time) {
  out = write_hours_and_minutes(out, time);
  *out++ = ':';
  return write_two_digits(out, time.count() % 60);
}

}  // namespace

std::string_view format_float_cell(double value, bool is_integer_column, CellBuffer& buffer) {
  if (std::isnan(value)) return {};
  if (is_integer_column) return format_integer_cell(static_cast<std::int64_t>(value), buffer);
  char* const end = write_short_decimal(buffer.data(), value);
  return finish_float_cell(value, buffer, end ? end : write_shortest(buffer.data(), value));
}

std::string_view format_float_cell(float value, bool is_integer_column, CellBuffer& buffer) {
  if (std::isnan(value) || is_integer_column)
    return format_float_cell(double{value}, is_integer_column, buffer);
  return finish_float_cell(value, buffer, write_shortest(buffer.data(), value));
}

std::string_view format_date_cell(std::chrono::local_days date, CellBuffer& buffer) {
  return {buffer.data(), write_date(buffer.data(), date)};
}

std::string_view format_time_of_day_cell(std::chrono::seconds time, CellBuffer& buffer) {
  return {buffer.data(), write_time_of_day(buffer.data(), time)};
}

std::string_view format_timestamp_cell(std::chrono::local_seconds time,
                                       std::optional<std::chrono::seconds> utc_offset,
                                       CellBuffer& buffer) {
  const std::chrono::local_days date = std::chrono::floor<std::chrono::days>(time);
  char* out = write_date(buffer.data(), date);
  *out++ = ' ';
  out = write_time_of_day(out, time - date);
  if (utc_offset) {
    *out++ = utc_offset->count() < 0 ? '-' : '+';
    out = write_hours_and_minutes(out, std::chrono::abs(*utc_offset));
  }
  return {buffer.data(), out};
}

}  // namespace thalweg::io
