#include "io/parse/zone.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "table/time_zone.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

struct ZoneAbbreviation {
  std::string_view code;
  double hours;
};

// An abbreviation with several meanings has its North American one, as in USGS and Water Quality
// Portal exports. IST (India, Ireland, Israel) has no dominant meaning, and is not listed.
constexpr ZoneAbbreviation zone_abbreviations[]{
    {"NST", -3.5}, {"NDT", -2.5}, {"AST", -4},    {"ADT", -3},   {"EST", -5}, {"EDT", -4},
    {"CST", -6},   {"CDT", -5},   {"MST", -7},    {"MDT", -6},   {"PST", -8}, {"PDT", -7},
    {"AKST", -9},  {"AKDT", -8},  {"HST", -10},   {"HAST", -10}, {"HDT", -9}, {"HADT", -9},
    {"WET", 0},    {"WEST", 1},   {"BST", 1},     {"CET", 1},    {"CEST", 2}, {"MEZ", 1},
    {"MESZ", 2},   {"EET", 2},    {"EEST", 3},    {"SAST", 2},   {"MSK", 3},  {"BRT", -3},
    {"HKT", 8},    {"SGT", 8},    {"JST", 9},     {"KST", 9},    {"AWST", 8}, {"ACST", 9.5},
    {"AEST", 10},  {"AEDT", 11},  {"ACDT", 10.5}, {"NZST", 12},  {"NZDT", 13}};

}  // namespace

std::optional<double> parse_fixed_zone(std::string_view text) {
  if (const std::optional<double> offset = table::parse_utc_offset(text)) return offset;
  const auto* entry = std::ranges::find(zone_abbreviations, text, &ZoneAbbreviation::code);
  if (entry == std::end(zone_abbreviations)) return {};
  return 3600 * entry->hours;
}

std::optional<double> find_zone_in_header(std::string_view header) {
  const std::size_t start = std::min(header.find("UTC"), header.find("GMT"));
  if (start != std::string_view::npos) {
    const std::size_t end = header.find_first_not_of("+-0123456789: ", start + 3);
    return table::parse_utc_offset(trim(header.substr(start, end - start)));
  }
  const std::vector<std::string> words = water::tokenize(header);
  if (std::ranges::contains(words, "utc") || std::ranges::contains(words, "gmt")) return 0;
  for (const auto& [code, hours] : zone_abbreviations) {
    // Must be upper case and the last word, since "West" and "wet" are also ordinary words.
    if (words.size() > 1 && header.contains(code) && words.back() == normalize_name(code))
      return 3600 * hours;
  }
  return {};
}

std::optional<TimeZone> TimeZone::parse(std::string_view text) {
  TimeZone zone;
  const std::optional<double> hours = parse_number(text);
  const std::optional<double> offset =
      hours && std::abs(*hours) <= 14 ? 60 * std::round(60 * *hours) : parse_fixed_zone(text);
  if (offset) {
    zone.fixed_offset_ = *offset;
    return zone;
  }
  return text.contains('/') ? parse_identifier(text) : std::nullopt;
}

std::optional<TimeZone> TimeZone::parse_identifier(std::string_view text) {
  TimeZone zone;
  if (const std::optional<double> offset = table::parse_utc_offset(text)) {
    zone.fixed_offset_ = *offset;
    return zone;
  }
  try {
    zone.rules_ = std::chrono::locate_zone(text);
  } catch (const std::runtime_error&) {
    return {};
  }
  return zone;
}

double TimeZone::get_utc_offset(double local_time, double previous_instant) const {
  if (rules_ == nullptr) return fixed_offset_;
  const std::chrono::local_info info =
      rules_->get_info(std::chrono::local_seconds{std::chrono::seconds{std::llround(local_time)}});
  const bool is_second_occurrence = info.result == std::chrono::local_info::ambiguous &&
                                    local_time - info.first.offset.count() < previous_instant;
  return (is_second_occurrence ? info.second : info.first).offset.count();
}

std::chrono::sys_info TimeZone::get_period(std::chrono::sys_seconds instant) const {
  if (rules_ != nullptr) return rules_->get_info(instant);
  return {.begin = std::chrono::sys_seconds::min(),
          .end = std::chrono::sys_seconds::max(),
          .offset = std::chrono::seconds{std::llround(fixed_offset_)}};
}

}  // namespace thalweg::io
