#include "io/long_format/label.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/names/name_matching.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

// Returns the dialect's standard name for `code`, or else `code`. The name "none" is empty.
std::string translate_code(const Dialect& dialect, CodeList list, std::string_view code) {
  if (code.empty()) return {};
  const std::string_view meaning = dialect.find_meaning(list, code);
  return meaning == "none" ? "" : water::truncate_utf8(meaning.empty() ? code : meaning);
}

// Abbreviates "MILLIGRAM PER LITRE", and "mg(NO3)/L", whose brackets would nest in a header.
std::string normalize_unit(const std::string& unit) {
  constexpr std::size_t min_word_length = 7;
  if (water::is_unitless(unit)) return {};
  const auto is_word = [](const std::string& word) { return word.size() >= min_word_length; };
  const bool is_verbose = unit.contains('(') || std::ranges::any_of(water::tokenize(unit), is_word);
  return is_verbose ? water::abbreviate_unit(unit) : unit;
}

// Appends `suffix` unless the name already states or implies it.
void append_suffix(SeriesLabel& label, const std::string& suffix) {
  if (suffix.empty() ||
      std::ranges::contains_subrange(water::tokenize(label.name), water::tokenize(suffix)))
    return;
  label.name += ", " + suffix;
}

void append_fraction(SeriesLabel& label, const std::string& fraction) {
  const water::Determinand* determinand =
      water::identify_parameter(label.name, label.unit).determinand;
  const bool is_unaffected = determinand != nullptr && determinand->is_solute &&
                             (fraction == "dissolved" || fraction == "total");
  if (!is_unaffected) append_suffix(label, fraction);
}

void append_attribute(SeriesLabel& label, std::string_view attribute) {
  if (attribute.empty()) return;
  const water::Determinand* determinand =
      water::identify_parameter(label.name, label.unit).determinand;
  if (determinand == nullptr ||
      !std::ranges::contains(determinand->implied_keys, water::make_lookup_key(attribute)))
    append_suffix(label, water::truncate_utf8(attribute));
}

// `code` names a parameter that has no other name, and overrides a name that denotes a different
// parameter: the Water Quality Portal calls un-ionised ammonia "Ammonia".
void apply_usgs_code(SeriesLabel& label, const std::string& code) {
  if (code.empty()) return;
  const bool is_only_code = pad_usgs_code(label.name) == code;
  if (is_only_code) label.name = code;
  const water::Determinand* coded_parameter =
      water::identify_parameter(label.name + " " + code, label.unit).partial_match;
  if (coded_parameter == nullptr || !water::get_catalogue().aliases.contains(code)) return;
  if (is_only_code) {
    label.name = fmt::format("{} {}", coded_parameter->symbol, code);
  } else if (coded_parameter != water::identify_parameter(label.name, label.unit).partial_match) {
    label.name += " " + code;
  }
}

}  // namespace

std::string pad_usgs_code(std::string_view cell) {
  const bool is_code = !cell.empty() && cell.size() <= 5 &&
                       cell.find_first_not_of("0123456789") == std::string_view::npos;
  return is_code ? fmt::format("{:0>5}", cell) : "";
}

SeriesLabel make_label(const TextTable& sheet, const LongLayout& layout, RowIndex row,
                       std::string_view unit) {
  const auto get_text = [&](LongRole role) { return layout.get_text(sheet, role, row); };
  const auto translate = [&](CodeList list, std::string_view code) {
    return translate_code(layout.dialect, list, code);
  };
  SeriesLabel label{translate(CodeList::parameters, get_text(LongRole::parameter)),
                    translate(CodeList::units, unit)};
  if (!layout.has(LongRole::unit)) {
    const water::HeaderParts heading = water::parse_header(label.name);
    const Field& values = sheet.fields[layout.get_bindings(LongRole::value).front().field_index];
    label.name = heading.stem;
    if (label.unit.empty()) label.unit = heading.unit;
    if (label.unit.empty()) label.unit = water::parse_header(values.header).unit;
  }
  label.unit = normalize_unit(label.unit);
  std::string_view basis = get_text(LongRole::basis);
  if (basis.starts_with("as ") ||
      water::get_catalogue().bases.contains(water::make_lookup_key(basis))) {
    if (basis.starts_with("as ")) basis.remove_prefix(3);
    if (!label.unit.contains(" as "))
      label.unit += fmt::format("{}as {}", label.unit.empty() ? "" : " ", basis);
  }
  append_fraction(label,
                  normalize_name(translate(CodeList::fractions, get_text(LongRole::fraction))));
  apply_usgs_code(label, pad_usgs_code(get_text(LongRole::usgs_code)));
  for (const Binding& binding : layout.get_bindings(LongRole::attribute))
    append_attribute(label, get_metadata(&sheet.fields[binding.field_index], row));
  std::string statistic =
      normalize_name(translate(CodeList::statistics, get_text(LongRole::statistic)));
  // At the end of a name, "90%" would be read as a unit.
  if (statistic.ends_with('%'))
    statistic = "percentile " + statistic.substr(0, statistic.size() - 1);
  append_suffix(label, statistic);
  return label;
}

}  // namespace thalweg::io
