#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/layout/qualifier.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/result.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

const water::KeywordSet& get_qualifier_keywords() {
  static const water::KeywordSet words(
      "flag, flags, qualifier, qualifiers, qual, remark, remarks, rmrk, rmk, sign, sinal, signo, "
      "symbol, operator, Vorzeichen, cen, cens, censor, censored, detect, detected, nondetect");
  return words;
}

// These mark a qualifier column only after the whole name of another column: "Pb BDL".
const water::KeywordSet& get_qualifier_suffixes() {
  static const water::KeywordSet words("ND, BDL, LT, less, than, below, valid, invalid, quality");
  return words;
}

// Returns whether the header of `field` is another field's name plus qualifier keywords.
bool extends_other_header(const Field& field, const std::vector<Field>& fields) {
  std::vector<std::string> stem = water::tokenize(field.header);
  const auto is_marker = [](const std::string& word) {
    return get_qualifier_keywords().contains(word) || get_qualifier_suffixes().contains(word);
  };
  if (std::erase_if(stem, is_marker) == 0 || stem.empty()) return false;
  return std::ranges::any_of(fields, [&](const Field& other) {
    return water::tokenize(water::parse_header(other.header).stem) == stem &&
           get_dominant_cell_type(other.cells) == CellType::number;
  });
}

bool contains_qualifiers(const Field& field, const std::vector<Field>& fields,
                         const Dialect& dialect) {
  const bool has_qualifier_header =
      get_qualifier_keywords().contains_any(water::tokenize(field.header));
  const FlagMeaning flag_meaning = infer_flag_meaning(field);
  bool has_sign = false, has_censoring = false, has_unknown_code = false;
  std::unordered_set<std::string_view> seen;
  for (std::size_t row = 0; row < field.cells.size(); ++row) {
    const std::string_view cell = field.cells[row];
    if (cell.empty() || !seen.insert(cell).second) continue;
    if (cell.size() > 1 && is_digit(cell[0])) return false;
    const Qualifier qualifier = parse_qualifier(cell, dialect, flag_meaning);
    const bool is_bound = is_censoring(qualifier);
    const bool has_digit = std::ranges::any_of(cell, is_digit);
    if ((cell.size() > 5 && !is_bound) ||
        (has_digit && (cell.size() > 1 || qualifier == Qualifier::unknown)))
      return false;
    has_sign |= is_bound && water::make_lookup_key(cell).empty();
    has_censoring |= is_bound || qualifier == Qualifier::rejected;
    has_unknown_code |= qualifier == Qualifier::unknown;
  }
  if (has_sign || (has_qualifier_header && has_censoring)) return true;
  // With only a suffix as evidence, unknown codes may be classes: "DO quality" is "High" or "Bad".
  return (has_unknown_code ? has_qualifier_header : has_censoring) &&
         extends_other_header(field, fields);
}

bool contains_values(const Field& field) {
  const std::vector<std::string_view> sample = field.cells.sample(50);
  return std::ranges::count(sample, CellType::number, classify_cell) >=
             std::ranges::count(sample, CellType::word, classify_cell) &&
         std::ranges::count(sample, CellType::date, classify_cell) == 0;
}

// An index, by header word, of the fields that qualifiers may apply to.
class ValueFieldIndex {
 public:
  ValueFieldIndex(const std::vector<Field>& fields, const std::vector<std::size_t>& qualifiers) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (std::ranges::binary_search(qualifiers, i) || !contains_values(fields[i])) continue;
      // A unit may occur in the middle of the name.
      names_[i] = {water::tokenize(fields[i].header),
                   water::tokenize(water::parse_header(fields[i].header).stem)};
      for (const std::string& word : names_[i].front()) fields_by_word_[word].push_back(i);
    }
  }

  bool has(std::size_t field) const { return names_.contains(field); }

  // Returns the nearest field whose name contains `header` without its qualifier keywords: "As
  // (µg/L)" for "As flag".
  std::optional<std::size_t> find_by_name(std::string_view header, std::size_t qualifier_index) {
    Words stem = water::tokenize(water::parse_header(header).stem);
    std::erase_if(stem, [](const std::string& word) {
      return get_qualifier_keywords().contains(word) || get_qualifier_suffixes().contains(word) ||
             word == "code";
    });
    if (stem.empty()) return {};
    const auto contains_stem = [&](const Words& name) {
      return !std::ranges::search(name, stem).empty();
    };
    const auto distance = [qualifier_index](std::size_t i) {
      return std::max(i, qualifier_index) - std::min(i, qualifier_index);
    };
    const auto count_uses = [&](const std::string& word) { return fields_by_word_[word].size(); };
    std::optional<std::size_t> nearest;
    for (const std::size_t i : fields_by_word_[std::ranges::min(stem, {}, count_uses)]) {
      if (nearest && distance(i) > distance(*nearest)) break;
      if (std::ranges::any_of(names_[i], contains_stem)) nearest = i;
    }
    return nearest;
  }

 private:
  using Words = std::vector<std::string>;

  std::map<std::size_t, std::array<Words, 2>> names_;
  std::map<std::string, std::vector<std::size_t>> fields_by_word_;
};

// Qualifier columns that match no name are assumed to be all on the same side of their values.
// Returns 1 if the values are to the right, -1 if to the left, and 0 if it is ambiguous.
int infer_value_side(const std::vector<Field>& fields, const ValueFieldIndex& values,
                     const std::vector<std::size_t>& unmatched_indices) {
  const auto fits = [&](int side) {
    return std::ranges::all_of(unmatched_indices, [&](std::size_t qualifier_index) {
      return values.has(qualifier_index + side);
    });
  };
  if (fits(1) != fits(-1)) return fits(1) ? 1 : -1;
  // A sign is written before its number.
  const auto is_sign = [&](std::size_t qualifier_index) {
    return water::make_lookup_key(fields[qualifier_index].header).empty() ||
           fields[qualifier_index].role == table::ColumnRole::identifier;
  };
  return fits(1) && std::ranges::all_of(unmatched_indices, is_sign) ? 1 : 0;
}

}  // namespace

void merge_qualifier_columns(TextTable& sheet, const ReadOptions& options) {
  Dialect dialect = load_user_dialect(options);
  if (dialect.parent == nullptr) dialect.parent = &get_builtin_dialect("generic");
  std::vector<std::size_t> qualifier_indices, unmatched_indices;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    if (contains_qualifiers(sheet.fields[i], sheet.fields, dialect)) qualifier_indices.push_back(i);
  }
  if (qualifier_indices.empty()) return;
  ValueFieldIndex values(sheet.fields, qualifier_indices);
  std::map<std::size_t, std::optional<std::size_t>> value_indices;
  for (const std::size_t i : qualifier_indices) {
    value_indices[i] = values.find_by_name(sheet.fields[i].header, i);
    if (!value_indices[i]) unmatched_indices.push_back(i);
  }
  const int side = infer_value_side(sheet.fields, values, unmatched_indices);
  if (side == 0 && !unmatched_indices.empty()) {
    throw_input_error(
        "{}: it is unclear which values the qualifiers in \"{}\" are for. Put that column's name "
        "in "
        "their header, as in \"TP flag\".",
        sheet.source, sheet.fields[unmatched_indices[0]].header);
  }
  QualifierCounts counter;
  std::vector<std::string> pairs;
  for (const auto& [i, value_index] : value_indices) {
    Field& qualified = sheet.fields[value_index.value_or(i + side)];
    apply_qualifiers({sheet, sheet.fields[i], dialect, UnknownCode::throw_error}, qualified,
                     counter);
    pairs.push_back(fmt::format("\"{}\" to \"{}\"", sheet.fields[i].header, qualified.header));
    sheet.fields[i].header.clear();
  }
  std::erase_if(sheet.fields, [](const Field& field) { return field.header.empty(); });
  sheet.notes.push_back(
      make_diagnostic({"applied_qualifiers", "Applied the qualifiers in {column_pairs}."},
                      {{"column_pairs", format_truncated_list(pairs)}}));
  counter.report(sheet.notes);
}

}  // namespace thalweg::io
