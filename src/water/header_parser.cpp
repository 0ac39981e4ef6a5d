#include "water/header_parser.hpp"

#include <algorithm>
#include <optional>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

constexpr std::size_t no_position = std::string_view::npos;

struct Bracket {
  std::string_view before, inside, after;
  bool is_square;
  std::string get_outside_text() const {
    const std::string_view left = trim(before), right = trim(after);
    return std::string(left).append(left.empty() || right.empty() ? "" : " ").append(right);
  }
};

std::vector<Bracket> find_brackets(std::string_view text) {
  constexpr std::string_view pairs[][2] = {{"[", "]"}, {"(", ")"}, {"（", "）"}};
  std::vector<Bracket> brackets;
  for (const auto& [open, close] : pairs) {
    for (std::size_t end = text.rfind(close); end != no_position;) {
      std::size_t begin = text.rfind(open, end);
      if (begin == no_position) break;
      // A unit may contain nested brackets: "(mg(NO3)/L)".
      if (begin > 0 && text.find(close, begin) < end) {
        const std::size_t outer = text.rfind(open, begin - 1);
        if (outer != no_position && parse_unit(text.substr(outer, end - outer))) begin = outer;
      }
      const std::size_t inside = begin + open.size();
      brackets.push_back({text.substr(0, begin), trim(text.substr(inside, end - inside)),
                          text.substr(end + close.size()), open == "["});
      end = text.rfind(close, begin);
    }
  }
  return brackets;
}

const Determinand* find_determinand(std::string_view text) {
  const auto entry = get_catalogue().aliases.find(make_lookup_key(text));
  return entry == get_catalogue().aliases.end() ? nullptr : entry->second.determinand;
}

// A single letter is not always a unit: "Fluoride (F)", "Organic C", "Site M".
bool is_unit_of(std::string_view text, std::string_view stem) {
  const std::optional<Unit> unit = parse_unit(text);
  if (!unit || text.size() > 1) return unit.has_value();
  const Determinand* determinand = find_determinand(stem);
  if (unit->dimension == "temperature") {
    return make_lookup_key(stem).find("temp") != no_position ||
           (determinand && determinand->unit == "°C");
  }
  if (unit->dimension == "length") return text == "m" || (determinand && determinand->unit == "m");
  return !is_raw_signal(determinand, unit);
}

bool contains_unit(const Bracket& bracket) {
  const std::string stem = bracket.get_outside_text();
  if (stem.empty()) return false;
  if (is_unit_of(bracket.inside, stem)) return true;
  if (is_unitless(bracket.inside))
    return find_determinand(bracket.inside) == nullptr || find_determinand(stem) != nullptr;
  return bracket.inside.find('/') != no_position ||
         (bracket.is_square && !find_determinand(bracket.inside) &&
          bracket.inside.find_first_of(" +") == no_position);
}

// Loggers append their serial number, which would prevent columns from two loggers from matching.
std::string remove_serial_number(std::string_view header) {
  for (const Bracket& bracket : find_brackets(header)) {
    if (normalize_name(bracket.inside).find("s/n:") != no_position)
      return bracket.get_outside_text();
  }
  return std::string(header);
}

std::optional<HeaderParts> split_unbracketed_unit(const std::string& text) {
  for (std::size_t index = 1; (index = text.find_first_of(" _,.%", index)) != no_position;
       ++index) {
    const std::string_view stem = trim(std::string_view(text).substr(0, index));
    const std::string_view unit = trim(std::string_view(text).substr(index + (text[index] != '%')));
    if (unit.find_first_of("([") == no_position && is_unit_of(unit, stem)) {
      return HeaderParts{std::string(stem), std::string(unit),
                         text[index] == ',' ? std::string(stem) : text};
    }
  }
  return {};
}

// "SS, mg/L (suspended solids)". The remark stays in the stem, where it may state a basis.
std::optional<HeaderParts> split_unit_before_remark(const std::string& text) {
  const std::size_t open = text.rfind(" (");
  if (open == no_position || !text.ends_with(')')) return {};
  const std::optional<HeaderParts> parts = split_unbracketed_unit(text.substr(0, open));
  if (!parts) return {};
  return HeaderParts{parts->stem + text.substr(open), parts->unit, text};
}

HeaderParts split_header(const std::string& text) {
  for (const Bracket& bracket : find_brackets(text)) {
    if (!contains_unit(bracket)) continue;
    return {bracket.get_outside_text(),
            is_unitless(bracket.inside) ? "" : std::string(bracket.inside),
            trim(bracket.after).empty() ? bracket.get_outside_text() : text};
  }
  if (find_determinand(text) != nullptr && text.find_first_of("% ") == no_position)
    return {text, "", text};
  if (std::optional<HeaderParts> parts = split_unbracketed_unit(text)) return *parts;
  return split_unit_before_remark(text).value_or(HeaderParts{text, "", text});
}

}  // namespace

std::string truncate_utf8(std::string_view text, std::size_t max_bytes) {
  constexpr std::string_view ellipsis = "...";
  if (text.size() <= max_bytes) return std::string(text);
  std::size_t length = max_bytes - ellipsis.size();
  const auto is_continuation_byte = [](char byte) { return (byte & 0xc0) == 0x80; };
  while (length > 0 && is_continuation_byte(text[length])) --length;
  return std::string(text.substr(0, length)).append(ellipsis);
}

HeaderParts parse_header(std::string_view header) {
  if (header.size() > max_name_bytes) return {std::string(header), "", std::string(header)};
  const std::string text = remove_serial_number(trim(header));
  HeaderParts parts = split_header(text);
  // "pH (mV)" must not be called "pH".
  if (parts.unit.ends_with('V') &&
      is_raw_signal(find_determinand(parts.stem), parse_unit(parts.unit)))
    parts.name = text;
  return parts;
}

}  // namespace thalweg::water
