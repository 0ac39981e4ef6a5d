#include "io/parse/numeral.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace thalweg::io {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

bool is_digit_separator(char character) {
  return character == '.' || character == ',' || character == ' ' || character == '\'';
}

// Returns `numeral` without its sign and exponent.
std::string_view get_mantissa(std::string_view numeral) {
  if (numeral.starts_with('-') || numeral.starts_with('+')) numeral.remove_prefix(1);
  return {numeral.begin(),
          std::ranges::find_if(numeral, [](char c) { return c == 'e' || c == 'E'; })};
}

// Accepts "12,345,678", and the Indian grouping "1,23,45,678".
bool has_valid_grouping(std::string_view digits, char separator) {
  std::size_t end = digits.find(separator);
  if (end == 0 || end > 3 || digits[0] == '0') return false;
  while (end != not_found) {
    digits.remove_prefix(end + 1);
    end = digits.find(separator);
    if (end != not_found && end != 3 && (end != 2 || separator != ',')) return false;
  }
  return digits.size() == 3;
}

}  // namespace

std::optional<SeparatorUsage> detect_separators(std::string_view numeral) {
  const std::string_view digits = get_mantissa(numeral);
  std::size_t separator_count = 0, first = 0, last = 0;
  for (std::size_t index = 0; index < digits.size(); ++index) {
    if (is_digit(digits[index])) continue;
    if (!is_digit_separator(digits[index]) ||
        (separator_count > 0 && digits[last] != digits[first]))
      return {};
    if (separator_count++ == 0) first = index;
    last = index;
  }
  if (separator_count == digits.size()) return {};
  if (separator_count == 0) return SeparatorUsage{};
  const char first_separator = digits[first], last_separator = digits[last];
  const bool may_be_decimal = last_separator == '.' || last_separator == ',';
  if (first_separator != last_separator) {
    if (!may_be_decimal || !has_valid_grouping(digits.substr(0, last), first_separator)) return {};
    return SeparatorUsage{.decimal = last_separator, .grouping = first_separator};
  }
  const bool may_be_grouping =
      digits.end() == numeral.end() && has_valid_grouping(digits, last_separator);
  if (separator_count == 1 && may_be_decimal) {
    return may_be_grouping ? SeparatorUsage{.ambiguous = last_separator}
                           : SeparatorUsage{.decimal = last_separator};
  }
  return may_be_grouping ? std::optional(SeparatorUsage{.grouping = last_separator}) : std::nullopt;
}

std::optional<double> parse_numeral(std::string_view numeral, NumberFormat number_format) {
  std::array<char, 64> normalized;
  std::optional<SeparatorUsage> usage = detect_separators(numeral);
  if (!usage || numeral.size() > normalized.size()) return {};
  if (usage->ambiguous != 0) {
    const SeparatorRole role = usage->ambiguous == '.' ? number_format.point : number_format.comma;
    if (role == SeparatorRole::unknown) return {};
    (role == SeparatorRole::decimal ? usage->decimal : usage->grouping) = usage->ambiguous;
  }
  std::size_t size = 0;
  for (const char character : numeral.substr(numeral.starts_with('+') ? 1 : 0)) {
    if (character != usage->grouping)
      normalized[size++] = character == usage->decimal ? '.' : character;
  }
  return parse_number({normalized.data(), size});
}

std::string_view find_numeral(std::string_view cell) {
  std::size_t begin = std::ranges::find_if(cell, is_digit) - cell.begin(), end = begin;
  if (begin == cell.size()) return cell.substr(begin);
  const auto char_at = [&](std::size_t index) { return index < cell.size() ? cell[index] : '\0'; };
  while (is_digit(char_at(end)) || (is_digit_separator(char_at(end)) && is_digit(char_at(end + 1))))
    ++end;
  if (char_at(end) == 'e' || char_at(end) == 'E') {
    std::size_t exponent = end + (char_at(end + 1) == '-' || char_at(end + 1) == '+' ? 2 : 1);
    while (is_digit(char_at(exponent))) end = ++exponent;
  }
  if (char_at(begin - 1) == '.' || char_at(begin - 1) == ',') --begin;
  if (char_at(begin - 1) == '-' || char_at(begin - 1) == '+') --begin;
  return cell.substr(begin, end - begin);
}

}  // namespace thalweg::io
