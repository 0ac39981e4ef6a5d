#include "io/formats/number_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/result.hpp"
#include "io/parse/stored_number.hpp"
#include "table/time.hpp"
#include "water/conversion.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

// One section of a format code, split by token type.
struct SectionTokens {
  std::string prefix, suffix;  // Literal text before and after the digit placeholders.
  std::string symbols;         // Unquoted characters, in lower case.
  std::string_view condition;
  bool has_placeholder = false;

  void add_literal(std::string_view text) { (has_placeholder ? suffix : prefix) += text; }
  bool has_any(std::string_view characters) const {
    return symbols.find_first_of(characters) != std::string::npos;
  }
};

std::string_view consume_front(std::string_view& text, std::size_t size) {
  const std::string_view front = text.substr(0, size);
  text.remove_prefix(front.size());
  return front;
}

// Returns the text before `delimiter`, and consumes both.
std::string_view consume_until(std::string_view& text, char delimiter) {
  const std::string_view front = consume_front(text, text.find(delimiter));
  consume_front(text, 1);
  return front;
}

// Consumes `code` up to and including the semicolon that ends its first section.
SectionTokens tokenize_section(std::string_view& code) {
  constexpr std::string_view general = "general";
  SectionTokens tokens;
  while (!code.empty()) {
    if (normalize_name(code.substr(0, general.size())) == general) {
      consume_front(code, general.size());
      tokens.has_placeholder = true;
      continue;
    }
    const std::string_view token = consume_front(code, 1);
    if (token == ";") break;
    if (token == "\"") {
      tokens.add_literal(consume_until(code, '"'));
    } else if (token == "\\") {
      tokens.add_literal(consume_front(code, 1));
    } else if (token == "_" || token == "*") {  // Padding, as wide as the next character.
      consume_front(code, 1);
    } else if (token == "[") {  // A condition, elapsed time, a colour or a locale.
      const std::string_view content = consume_until(code, ']');
      if (content.find_first_of("<>=") == 0) tokens.condition = content;
      if (content.find_first_not_of("hHmMsS") == std::string_view::npos) tokens.symbols += ":s";
    } else if (std::string_view("0#?@").contains(token)) {
      tokens.has_placeholder = true;
      tokens.suffix.clear();
    } else {
      tokens.symbols += static_cast<char>(std::tolower(static_cast<unsigned char>(token[0])));
      if (token != "." && token != ",") tokens.add_literal(token);
    }
  }
  return tokens;
}

std::string format_stored_number(double number) {
  std::string numeral = fmt::format("{}", number);
  mark_stored_number(numeral);
  return numeral;
}

std::string format_serial(double days, bool is_time_of_day, bool uses_1904_epoch) {
  constexpr double days_to_1904 = 1462, max_serial_day = 2'958'465;  // 9999-12-31.
  if (std::isnan(days) || days < 0 || days > max_serial_day) return format_stored_number(days);
  // A time of day may be 24:00, and an elapsed time more. Neither is a date in 1900.
  constexpr double max_elapsed_days = 366;
  if (days < 1 || (is_time_of_day && days < max_elapsed_days)) {
    const long seconds = std::lround(days * 86'400);
    return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return table::format_time(serial_to_time(days + (uses_1904_epoch ? days_to_1904 : 0)));
}

}  // namespace

bool displays_qualifier(std::string_view text) {
  // A dash is how accounting formats display zero, and " L" is litres.
  if (text.find_first_not_of("0123456789.,-+ ") == std::string_view::npos || text.ends_with(" L"))
    return false;
  const std::optional<ParsedResult> result = parse_result(text, {});
  if (!result) return text.starts_with('<') || text.starts_with('>');
  return result->measurement.is_censored() ||
         (result->measurement.is_missing() &&
          std::ranges::any_of(water::make_lookup_key(text),
                              [](char byte) { return byte != '#' && byte != '%'; }));
}

ExcelNumberFormat::Section ExcelNumberFormat::parse_section(std::string_view& code) {
  const SectionTokens tokens = tokenize_section(code);
  Section section;
  const std::string_view comparison =
      tokens.condition.substr(0, tokens.condition.find_first_not_of("<>="));
  if (const auto threshold = parse_number(trim(tokens.condition.substr(comparison.size())))) {
    section.condition = {comparison.contains('<'), comparison.contains('='),
                         comparison.contains('>'), *threshold};
  }
  const std::string example(
      trim(tokens.has_placeholder ? tokens.prefix + "1" + tokens.suffix : tokens.prefix));
  // The only placeholders of a time are those for fractions of a second.
  const bool may_be_time = !tokens.has_placeholder || tokens.symbols.contains("s.");
  if (displays_qualifier(example)) {
    const std::optional<ParsedResult> result = parse_result(example, {});
    const bool is_above = result ? result->measurement.is_above_limit() : example.starts_with('>');
    section.display = !tokens.has_placeholder ? Display::literal
                      : is_above              ? Display::above
                                              : Display::below;
    section.literal = example;
  } else if (tokens.has_any("%")) {
    section.display = Display::percent;
  } else if (may_be_time && (tokens.has_any("dy") || tokens.symbols.contains("mmm"))) {
    section.display = Display::date;
  } else if (may_be_time && tokens.has_any("h:")) {
    section.display = Display::time_of_day;
  }
  return section;
}

ExcelNumberFormat::ExcelNumberFormat(std::string_view code) {
  constexpr std::size_t max_code_size = 1024, max_section_count = 3;  // A fourth is for text.
  code = code.substr(0, max_code_size);
  while (!code.empty() && sections_.size() < max_section_count) {
    if (!sections_.empty() && code == "@") break;
    sections_.push_back(parse_section(code));
  }
  const auto is_number = [](const Section& section) { return section.display == Display::number; };
  if (std::ranges::all_of(sections_, is_number)) sections_.clear();
  if (sections_.size() < 2) return;
  // By default the sections are for positive numbers, negative numbers and zero.
  const bool has_zero_section = sections_.size() == 3;
  if (!sections_[0].condition)
    sections_[0].condition = {.if_equal = !has_zero_section, .if_greater = true};
  if (!sections_[1].condition && has_zero_section) sections_[1].condition = {.if_less = true};
}

ExcelNumberFormat ExcelNumberFormat::make_built_in(std::size_t id) {
  const auto is_within = [id](std::size_t first, std::size_t last) {
    return id >= first && id <= last;
  };
  // The ids from 27 to 36 and from 50 to 58 are those of the East Asian editions.
  if (is_within(9, 10)) return ExcelNumberFormat("0%");
  if (is_within(18, 21) || is_within(32, 35) || is_within(45, 47)) return ExcelNumberFormat("h:mm");
  if (is_within(14, 22) || is_within(27, 36) || is_within(50, 58))
    return ExcelNumberFormat("y-m-d");
  return {};
}

const ExcelNumberFormat::Section* ExcelNumberFormat::find_section(double number) const {
  const auto section = std::ranges::find_if(sections_, [number](const Section& candidate) {
    return !candidate.condition || candidate.condition->is_satisfied_by(number);
  });
  return section == sections_.end() ? nullptr : &*section;
}

std::string ExcelNumberFormat::format(double number, bool uses_1904_epoch) const {
  const Section* section = find_section(number);
  if (section == nullptr || section->display == Display::number)
    return format_stored_number(number);
  if (section->display == Display::literal) return section->literal;
  if (section->display == Display::percent)
    return format_stored_number(water::round_off_noise(number * 100)) + '%';
  if (section->display == Display::date || section->display == Display::time_of_day)
    return format_serial(number, section->display == Display::time_of_day, uses_1904_epoch);
  // A section that only negative numbers reach displays no minus sign.
  const bool hides_sign = find_section(std::abs(number)) != section;
  return (section->display == Display::below ? '<' : '>') +
         format_stored_number(hides_sign ? std::abs(number) : number);
}

}  // namespace thalweg::io
