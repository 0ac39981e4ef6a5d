#include "io/long_format/infer_roles.hpp"

#include <algorithm>
#include <set>

#include "base/sequence.hpp"
#include "io/layout/detect_layout.hpp"
#include "io/layout/field_content.hpp"
#include "io/layout/qualifier.hpp"
#include "io/long_format/label_column.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::io {
namespace {

// A header has `role` if it has one of `words` and none of `excluded_words`.
struct HeaderRule {
  LongRole role;
  water::KeywordSet words, excluded_words;
};

std::vector<std::size_t> find_unbound_fields(const TextTable& sheet, const LongLayout& layout,
                                             auto predicate) {
  std::vector<std::size_t> field_indices;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    if (!layout.find_role(i) && predicate(sheet.fields[i])) field_indices.push_back(i);
  }
  return field_indices;
}

void apply_header_rules(const TextTable& sheet, std::span<const HeaderRule> rules,
                        LongLayout& layout) {
  const auto header_words =
      map_to_vector(sheet.fields, [](const Field& field) { return water::tokenize(field.header); });
  for (const auto& [role, words, excluded_words] : rules) {
    for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
      if (layout.has(role) && !is_repeatable(role)) break;
      if (words.contains_any(header_words[i]) && !excluded_words.contains_any(header_words[i]) &&
          !layout.find_role(i))
        layout.bind(role, {i});
    }
  }
}

bool contains_result_units(const Field& field) {
  static const water::KeywordSet other_words("limit, MDL, RL, LOQ, LOD, LOR, PQL, MRL");
  if (!contains_units(field)) return false;
  const std::vector<std::string> words = water::tokenize(field.header);
  return !words.empty() && !water::make_lookup_key(field.header).contains("depth") &&
         !other_words.contains_any(words);
}

// Returns whether `field` is numeric and its header is not an identifier, time, coordinate, limit
// or parameter.
bool may_contain_results(const Field& field) {
  return contains_measurements(field) &&
         water::identify_parameter(field.header, "").partial_match == nullptr;
}

void bind_only_value_column(const TextTable& sheet, LongLayout& layout) {
  const std::vector<std::size_t> candidates =
      find_unbound_fields(sheet, layout, may_contain_results);
  if (candidates.size() == 1) layout.bind(LongRole::value, {candidates.front()});
}

// Returns whether `field` has only short codes, including "<" or ">", or a non-detect code among
// empty cells.
bool contains_qualifier_codes(const Field& field, std::size_t row_count, const Dialect& dialect) {
  constexpr std::size_t max_code_length = 4, max_code_count = 16;
  const std::set<std::string_view> codes = find_distinct_cells(field, row_count, max_code_count);
  const auto is_too_long = [](std::string_view code) { return code.size() > max_code_length; };
  if (std::ranges::any_of(codes, is_too_long)) return false;
  const bool has_unmarked_rows = codes.contains("") || codes.contains("=");
  return std::ranges::any_of(codes, [&](std::string_view code) {
    const bool is_sign = water::make_lookup_key(code).empty();
    return (is_sign || has_unmarked_rows) && std::ranges::none_of(code, is_digit) &&
           is_censoring(parse_qualifier(code, dialect));
  });
}

}  // namespace

bool infer_result_roles(const TextTable& sheet, LongLayout& layout) {
  using enum LongRole;
  constexpr std::string_view parameter_words =
      "parameter, variable, analyte, determinand, characteristic, constituent";
  static const HeaderRule rules[]{
      {parameter, water::KeywordSet(parameter_words),
       water::KeywordSet("code, id, group, type, unit, value")},
      {parameter, water::KeywordSet(parameter_words),
       water::KeywordSet("group, type, unit, value")},
      {unit, water::KeywordSet("unit, units, uom"),
       water::KeywordSet("limit, depth, MDL, RL, LOQ, LOD, LOR, PQL, MRL")},
      {value, water::KeywordSet("value, result"),
       water::KeywordSet(
           "limit, LOQ, LOD, MDL, depth, type, code, id, status, comment, date, text, flag, "
           "flags, qualifier, below, censored, letter, sign")}};
  const bool has_declared_roles = layout.is_complete();
  if (has_declared_roles && layout.is_exhaustive()) return true;
  apply_header_rules(sheet, rules, layout);
  if (!layout.has(unit)) {
    const std::vector<std::size_t> candidates =
        find_unbound_fields(sheet, layout, contains_result_units);
    if (!candidates.empty()) layout.bind(unit, {candidates.front()});
  }
  if (has_declared_roles) return true;
  const bool has_value_header = layout.has(value);
  if (!has_value_header && layout.has(unit)) bind_only_value_column(sheet, layout);
  const Field* values = layout.find_field(sheet, value);
  if (values == nullptr) return false;
  const Field* labels = layout.find_field(sheet, parameter);
  if (labels != nullptr && ((has_value_header && layout.has(unit)) ||
                            compute_parameter_name_fraction(labels->cells) > 0.5))
    return true;
  // Every row of "pH value" is of one parameter.
  if (water::identify_parameter(values->header, "").partial_match != nullptr) return false;
  if (labels != nullptr) return identifies_results(sheet, layout, *labels);
  const std::optional<std::size_t> label_index = find_label_column(sheet, layout);
  if (label_index) layout.bind(parameter, {*label_index});
  return label_index.has_value();
}

void infer_qualifier_roles(const TextTable& sheet, LongLayout& layout) {
  using enum LongRole;
  static const HeaderRule rules[]{
      {censored, water::KeywordSet("below, censored, nondetect"),
       water::KeywordSet("depth, limit, level")},
      {qualifier, water::KeywordSet("flag, flags, qualifier, qualifiers, qual, rmk, rmrk, censor"),
       water::KeywordSet("depth, description, desc, time, date, location, site, station")},
      {lower_limit, water::KeywordSet("MDL, LOD, LOQ, LOR, PQL, MRL"),
       water::KeywordSet("unit, units, type, upper")},
      {limit,
       water::KeywordSet(
           "detection, reporting, quantitation, quantification, detección, cuantificación"),
       water::KeywordSet("unit, units, type, condition, date, agency, upper")}};
  if (!layout.is_exhaustive()) apply_header_rules(sheet, rules, layout);
  const auto is_qualifier = [&](const Field& field) {
    return contains_qualifier_codes(field, sheet.row_count(), layout.dialect);
  };
  // An agency's own qualifier column is authoritative.
  if (layout.is_exhaustive() && (layout.has(qualifier) || layout.has(detected))) return;
  for (const std::size_t field_index : find_unbound_fields(sheet, layout, is_qualifier))
    layout.bind(qualifier, {field_index});
}

}  // namespace thalweg::io
