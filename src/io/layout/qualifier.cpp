#include "io/layout/qualifier.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/parse/result.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

Qualifier look_up_code(std::string_view code, const Dialect& dialect) {
  using enum Qualifier;
  const std::string_view meaning = dialect.find_meaning(CodeList::qualifiers, code);
  if (meaning == "below") return below;
  if (meaning == "unquantified") return unquantified;
  if (meaning == "above") return above;
  if (meaning == "rejected") return rejected;
  if (meaning == "keep") return keep;
  if (is_null_token(code) || CodeTable::make_key(code).empty()) return none;
  return is_non_detect_token(code) ? below : unknown;
}

// Returns whether `code` is two concatenated codes that both keep the value: "DEE".
bool is_pair_of_kept_codes(std::string_view code, const Dialect& dialect) {
  // Two letters are more often an abbreviation of their own.
  for (std::size_t length = 1; code.size() > 2 && length < code.size(); ++length) {
    if (look_up_code(code.substr(0, length), dialect) == Qualifier::keep &&
        look_up_code(code.substr(length), dialect) == Qualifier::keep)
      return true;
  }
  return false;
}

// Data validators concatenate one-letter codes with U and J: "UB", "JH".
Qualifier look_up_code_or_letters(std::string_view code, const Dialect& dialect) {
  const Qualifier qualifier = look_up_code(code, dialect);
  if (qualifier != Qualifier::unknown || code.size() > 4) return qualifier;
  if (is_pair_of_kept_codes(code, dialect)) return Qualifier::keep;
  if (code.find_first_of("UJ<>") == std::string_view::npos) return qualifier;
  Qualifier combined = Qualifier::none;
  for (const char& letter : code) {
    const Qualifier part = look_up_code({&letter, 1}, dialect);
    if (part == Qualifier::unknown) return part;
    combined = std::max(combined, part);
  }
  return combined;
}

std::vector<std::string> split_code_list(std::string_view cell) {
  // Spaces separate codes, but in a sentence "a" and "r" are not codes.
  const bool has_lower_case =
      std::ranges::any_of(cell, [](unsigned char byte) { return std::islower(byte) != 0; });
  const std::string_view separators = has_lower_case ? ";|:/" : ";|:/ ";
  std::string list(cell);
  std::ranges::replace_if(list, [&](char byte) { return separators.contains(byte); }, ',');
  return split(list, ',');
}

// Returns whether `cell` is a remark, such as "sample was turbid", that mentions no limit.
bool is_free_text(std::string_view cell) {
  static const water::KeywordSet limit_words(
      "below, above, less, greater, under, over, limit, limits, detect, detected, detection, "
      "quantified, quantitation, quantification, censored, LOD, LOQ, MDL, rejected, invalid");
  constexpr std::size_t max_code_length = 4;
  const std::vector<std::string> words = water::tokenize(cell);
  const auto is_word = [](const std::string& word) { return word.size() > max_code_length; };
  return std::ranges::any_of(words, is_word) && !limit_words.contains_any(words) &&
         cell.find_first_of("<>") == std::string_view::npos;
}

// A comment qualifies its result only if it mentions a detection limit or is a rejection.
Qualifier parse_comment(std::string_view cell, const Dialect& dialect) {
  static const water::KeywordSet side_words("below, less, under, not");
  static const water::KeywordSet limit_words(
      "detection, detected, detectable, quantitation, quantification, LOD, LOQ, LOR, MDL, RL, DL");
  const std::vector<std::string> words = water::tokenize(cell);
  const Qualifier qualifier = look_up_code(cell, dialect);
  const bool mentions_limit =
      limit_words.contains_any(words) && (side_words.contains_any(words) || cell.contains('<'));
  const bool is_rejection = qualifier == Qualifier::rejected && cell.size() > 3;
  return mentions_limit || is_rejection || is_non_detect_token(cell) ? qualifier : Qualifier::none;
}

// The OPC Data Access specification's quality byte: bad below 64, and good from 192.
constexpr double opc_uncertain = 64, opc_good = 192;

}  // namespace

FlagMeaning infer_flag_meaning(const Field& field) {
  static const water::KeywordSet censored(
      "cen, cens, censor, censored, censoring, below, nondetect, ND, BDL, less, lessthan, LT");
  static const water::KeywordSet detected("detect, detected"), negation("non, not");
  static const water::KeywordSet valid("valid, validity, usable"), invalid("invalid, rejected");
  const std::vector<std::string> words = water::tokenize(field.header);
  if (censored.contains_any(words)) return FlagMeaning::censored;
  const bool is_negated = negation.contains_any(words);
  if (detected.contains_any(words))
    return is_negated ? FlagMeaning::censored : FlagMeaning::detected;
  if (valid.contains_any(words)) return is_negated ? FlagMeaning::invalid : FlagMeaning::valid;
  if (invalid.contains_any(words)) return FlagMeaning::invalid;
  if (!std::ranges::contains(words, "quality")) return FlagMeaning::none;
  const std::vector<std::string_view> cells = field.cells.sample(41);
  return 2 * std::ranges::count(cells, "192") > std::ssize(cells) ? FlagMeaning::opc_quality
                                                                  : FlagMeaning::none;
}

std::optional<bool> parse_yes_no(std::string_view cell) {
  static const water::KeywordSet yes("true, T, yes, Y, 1, x, ja, oui, sí");
  static const water::KeywordSet no("false, F, no, N, 0, not, nein, nej, non");
  const std::string key = water::make_lookup_key(cell);
  if (yes.contains(key)) return true;
  return no.contains(key) ? std::optional(false) : std::nullopt;
}

std::optional<Qualifier> parse_flag(std::string_view cell, FlagMeaning flag_meaning) {
  using enum Qualifier;
  if (flag_meaning == FlagMeaning::none || flag_meaning == FlagMeaning::comment) return {};
  if (flag_meaning == FlagMeaning::opc_quality) {
    return parse_number(cell).transform([](double quality) {
      if (quality < opc_uncertain) return rejected;
      return quality < opc_good ? keep : none;
    });
  }
  if (flag_meaning == FlagMeaning::censored && water::make_lookup_key(cell) == "left") return below;
  if (flag_meaning == FlagMeaning::censored && water::make_lookup_key(cell) == "right")
    return above;
  return parse_yes_no(cell).transform([flag_meaning](bool is_yes) {
    if (is_yes != (flag_meaning == FlagMeaning::censored || flag_meaning == FlagMeaning::invalid))
      return none;
    return flag_meaning == FlagMeaning::valid || flag_meaning == FlagMeaning::invalid ? rejected
                                                                                      : below;
  });
}

Qualifier parse_qualifier(std::string_view cell, const Dialect& dialect, FlagMeaning flag_meaning) {
  if (flag_meaning == FlagMeaning::comment) return parse_comment(cell, dialect);
  if (const std::optional<Qualifier> flag = parse_flag(cell, flag_meaning)) return *flag;
  // A list comes first, since "J;R" has the same key as the code "J-R".
  const std::vector<Qualifier> parts = map_to_vector(
      split_code_list(cell),
      [&](const std::string& code) { return look_up_code_or_letters(code, dialect); });
  const Qualifier combined = parts.empty() ? Qualifier::none : std::ranges::max(parts);
  if (parts.size() > 1 && !std::ranges::contains(parts, Qualifier::unknown)) return combined;
  if (const Qualifier whole_cell = look_up_code(cell, dialect); whole_cell != Qualifier::unknown)
    return whole_cell;
  if (cell.starts_with('<')) return Qualifier::below;
  return combined == Qualifier::unknown && is_free_text(cell) ? Qualifier::keep : combined;
}

QualifierColumn::QualifierColumn(const TextTable& sheet, const Field& field, const Dialect& dialect,
                                 UnknownCode on_unknown, FlagMeaning flag_meaning)
    : sheet_(sheet),
      field_(field),
      dialect_(dialect),
      on_unknown_(on_unknown),
      flag_meaning_(flag_meaning == FlagMeaning::none ? infer_flag_meaning(field) : flag_meaning) {}

Qualifier QualifierColumn::parse(RowIndex row) {
  const std::string_view code = get_code(row);
  if (code.empty()) return Qualifier::none;
  const auto [entry, is_new] = cache_.try_emplace(code);
  if (is_new) entry->second = parse_qualifier(code, dialect_, flag_meaning_);
  if (entry->second != Qualifier::unknown) return entry->second;
  if (on_unknown_ == UnknownCode::keep) return Qualifier::keep;
  constexpr DiagnosticKind unknown_qualifier{
      "unknown_qualifier",
      "{source}, row {row}, column \"{column}\": unknown qualifier \"{qualifier}\". Pass "
      "--qualifier \"{qualifier}=below\" if it marks a non-detect, or --qualifier "
      "\"{qualifier}=keep\" if the value stands. The other meanings are unquantified, above and "
      "rejected."};
  throw_input_error(unknown_qualifier, {{"source", sheet_.source},
                                        {"row", sheet_.file_rows[row]},
                                        {"column", field_.header},
                                        {"qualifier", water::truncate_utf8(code)}});
}

std::string format_qualified(std::string_view value, Qualifier qualifier) {
  if (qualifier == Qualifier::rejected) return {};
  if (!is_censoring(qualifier)) return std::string(value);
  const bool is_plain_number =
      !value.empty() && (is_digit(value[0]) || value[0] == '.' || value[0] == ',');
  if (qualifier == Qualifier::above) return std::string(is_plain_number ? ">" : "").append(value);
  if (value.starts_with('<')) return std::string(value);
  return is_plain_number ? std::string("<").append(value) : "ND";
}

void QualifierCounts::add(std::string_view code, Qualifier qualifier, std::string_view value) {
  if (qualifier == Qualifier::none || (is_censoring(qualifier) && qualifier != Qualifier::above))
    return;
  if (value.empty()) {
    without_value.add(code);
  } else if (qualifier != Qualifier::above) {
    (qualifier == Qualifier::rejected ? rejected : kept).add(code);
  }
}

void QualifierCounts::report(std::vector<Diagnostic>& notes) const {
  rejected.report({"rejected_values", "Left out values marked as rejected: {counts}."}, notes);
  kept.report({"qualified_values", "Kept values that have these qualifiers: {counts}."}, notes);
  without_value.report({"qualifiers_without_value",
                        "Read as missing where there is a qualifier but no value: {counts}."},
                       notes);
}

void apply_qualifiers(QualifierColumn qualifiers, Field& values, QualifierCounts& counter) {
  if (qualifiers.is_empty()) return;
  StringColumn merged;
  for (RowIndex row = 0; row < qualifiers.get_row_count(); ++row) {
    const Qualifier qualifier = qualifiers.parse(row);
    counter.add(qualifiers.get_code(row), qualifier, values.cells[row]);
    merged.set_cell(row, format_qualified(values.cells[row], qualifier));
  }
  values.cells = std::move(merged);
}

}  // namespace thalweg::io
