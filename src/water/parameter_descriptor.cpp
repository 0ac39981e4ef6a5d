#include "water/parameter_descriptor.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/location.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

using Words = std::vector<std::string>;

struct AliasMatch {
  const ParameterAlias* alias = nullptr;
  std::size_t begin = 0, end = 0, score = 0;
};

// Returns whether the "as" at `index` introduces a basis ("Surfactants as Manoxol") rather than
// denoting arsenic ("Total As 2019", "Well As, dissolved").
bool is_basis_preposition(const Words& words, std::size_t index) {
  static const KeywordSet arsenic_modifiers(
      "total, tot, dissolved, diss, filtered, soluble, inorganic, log, ln, log10, conc, "
      "concentration, level, class, ug, mg, ppb, III, V");
  return index + 1 < words.size() && !arsenic_modifiers.contains(words[index - 1]) &&
         !arsenic_modifiers.contains(words[index + 1]);
}

// Returns the best sequence of `words` that names a determinand: an agency's code, or else the
// longest alias. If `required_determinand` is set, other determinands are ignored.
AliasMatch find_best_alias(const Words& words, const Determinand* required_determinand) {
  constexpr std::size_t max_word_count = 10, code_score = 1000;
  AliasMatch best;
  for (std::size_t begin = 0; begin < words.size(); ++begin) {
    std::string key;
    for (std::size_t end = begin + 1; end <= std::min(words.size(), begin + max_word_count);
         ++end) {
      const auto entry = get_catalogue().aliases.find(key += words[end - 1]);
      if (entry == get_catalogue().aliases.end()) continue;
      const ParameterAlias& alias = entry->second;
      // After the first word, a single letter is more often a location ("SED-P") than an element,
      // and "as" followed by more words is usually the preposition.
      const bool is_ambiguous =
          begin > 0 && (key.size() == 1 || (key == "as" && is_basis_preposition(words, begin)));
      const bool is_eligible =
          required_determinand ? alias.determinand == required_determinand : !is_ambiguous;
      // "depth" and "outflow" count as parameters only if no other is named: "DO (2 m depth)".
      const std::size_t length =
          get_catalogue().modifiers.location.contains(key) ? 1 : 2 * key.size();
      const std::size_t score = alias.is_code ? code_score : length;
      if (is_eligible && score > best.score) best = {&alias, begin, end, score};
    }
  }
  return best;
}

// Removes "as N" from `words` and returns the key of the basis. In "Nitrogen as nitrate" the last
// word is the parameter, so a basis that is spelled out counts only after a name that is not an
// element's.
std::string extract_basis(Words& words) {
  static const KeywordSet elements("nitrogen, phosphorus");
  const auto as = std::find(words.begin() + (words.empty() ? 0 : 1), words.end(), "as");
  if (as == words.end()) return {};
  constexpr std::ptrdiff_t max_word_count = 2;  // "CaCO3" is the words "ca" and "co3".
  for (auto last = as + 1 + std::min(max_word_count, words.end() - as - 1); last > as + 1; --last) {
    const std::string key = join({as + 1, last}, "");
    const auto basis = get_catalogue().bases.find(key);
    if (basis == get_catalogue().bases.end()) continue;
    std::string formula = make_lookup_key(basis->second.formula);
    if (formula != key && elements.contains(as[-1]) && !elements.contains(key)) break;
    words.erase(as, last);
    return formula;
  }
  return {};
}

struct NameMatch {
  std::string key;             // Lookup key of the longest matching alias.
  std::string preceding_word;  // Empty if the alias begins the text.
  bool has_code = false;       // An agency's code overrides the rest of the name.
};

// Removes every name of one parameter from `words`, as in "Dissolved oxygen (DO)".
NameMatch extract_parameter(Words& words, ParameterDescriptor& descriptor) {
  constexpr int max_name_count = 6;
  NameMatch match;
  for (int count = 0; count < max_name_count; ++count) {
    const AliasMatch alias_match = find_best_alias(words, descriptor.partial_match);
    if (alias_match.alias == nullptr) break;
    const auto first = words.begin() + alias_match.begin, last = words.begin() + alias_match.end;
    if (count == 0) match = {join({first, last}, ""), alias_match.begin > 0 ? first[-1] : ""};
    descriptor.partial_match = alias_match.alias->determinand;
    if (descriptor.basis.empty()) descriptor.basis = alias_match.alias->basis;
    match.has_code |= alias_match.alias->is_code;
    words.erase(first, last);
  }
  return match;
}

// Removes each longest run of words that is one of the parameter's implied phrases.
void erase_implied_phrases(Words& words, const Determinand& determinand) {
  constexpr std::size_t max_phrase_length = 4;
  if (determinand.implied_keys.empty()) return;
  for (std::size_t begin = 0; begin < words.size();) {
    std::size_t length = std::min(max_phrase_length, words.size() - begin);
    const auto is_implied = [&] {
      return std::ranges::contains(determinand.implied_keys,
                                   join(std::span(words).subspan(begin, length), ""));
    };
    while (length > 0 && !is_implied()) --length;
    // A lone number is implied only as the last word: "BOD 5", but not "BOD 5 m".
    if (length == 1 && parse_number(words[begin]) && words.size() > 1) length = 0;
    words.erase(words.begin() + begin, words.begin() + begin + length);
    if (length == 0) ++begin;
  }
}

// Moves the words that state a fraction, statistic or method from `words` into `descriptor`.
void extract_modifiers(Words& words, ParameterDescriptor& descriptor) {
  const Modifiers& modifiers = get_catalogue().modifiers;
  descriptor.is_dissolved = modifiers.dissolved.contains_any(words);
  descriptor.is_derived = modifiers.derived.contains_any(words);
  // A unit in the middle of a name: "DO mg/L-17A3".
  const auto unit =
      std::ranges::adjacent_find(words, [](const std::string& mass, const std::string& volume) {
        return (mass == "mg" || mass == "ug") && volume == "l";
      });
  if (unit != words.end()) words.erase(unit, unit + 2);
  // "COD #2" is the second column with that header.
  if (words.size() >= 2 && words[words.size() - 2] == "#") words.resize(words.size() - 2);
  const auto extract = [](const auto& standard_names, const std::string& word, std::string& field) {
    const auto entry = standard_names.find(word);
    if (entry == standard_names.end() || (!field.empty() && field != entry->second)) return false;
    field = entry->second;
    return true;
  };
  std::erase_if(words, [&](const std::string& word) {
    return modifiers.dissolved.contains(word) || modifiers.derived.contains(word) ||
           modifiers.neutral.contains(word) ||
           extract(modifiers.statistics, word, descriptor.statistic) ||
           extract(modifiers.methods, word, descriptor.method);
  });
}

// Replaces the parameter by the one that its unit, fraction or letter case denotes.
void resolve_variant(std::string_view name, ParameterDescriptor& descriptor) {
  static const KeywordSet percent("%, percent, perc, pct");
  const Determinand& original = *descriptor.partial_match;
  const auto replace_with = [&](const std::string& symbol) {
    descriptor.partial_match = &get_catalogue().determinands.at(symbol);
  };
  for (const auto& [acronym, symbol] : original.acronyms) {
    const bool has_original_unit = descriptor.unit && descriptor.unit->symbol == original.unit;
    if (name.contains(acronym) && !has_original_unit) replace_with(symbol);
  }
  if (descriptor.is_dissolved && !original.dissolved_symbol.empty()) {
    replace_with(original.dissolved_symbol);
    descriptor.is_dissolved = false;  // The new parameter implies the fraction.
  }
  const bool is_percent = descriptor.unit ? descriptor.unit->dimension == "percent"
                                          : percent.contains_any(descriptor.context);
  if (is_percent && !original.percent_symbol.empty()) {
    replace_with(original.percent_symbol);
    std::erase_if(descriptor.context,
                  [](const std::string& word) { return percent.contains(word); });
  }
}

// A location word, a letter, or a label that begins with a digit: "effluent", "S", "2m".
bool is_location_word(const std::string& word) {
  return word.size() == 1 || (word[0] >= '0' && word[0] <= '9') ||
         get_catalogue().modifiers.location.contains(word);
}

// Returns whether the matched alias is part of another quantity's name, or is too ambiguous.
bool is_false_match(const NameMatch& match, const ParameterDescriptor& descriptor) {
  const Modifiers& modifiers = get_catalogue().modifiers;
  if (modifiers.names_needing_unit.contains(match.key) &&
      (!descriptor.unit || descriptor.unit->dimension != "concentration"))
    return true;
  if (std::ranges::all_of(descriptor.context, is_location_word)) return false;
  const bool is_compound = modifiers.anions.contains(match.key) &&
                           std::ranges::contains(descriptor.context, match.preceding_word) &&
                           !is_location_word(match.preceding_word);
  return is_compound || modifiers.whole_names_only.contains(match.key);
}

}  // namespace

bool ParameterDescriptor::has_same_subject(const ParameterDescriptor& other) const {
  const bool fraction_matters = partial_match == nullptr || !partial_match->is_solute;
  return partial_match == other.partial_match && context == other.context &&
         (partial_match != nullptr || !context.empty()) && is_derived == other.is_derived &&
         (is_dissolved == other.is_dissolved || !fraction_matters);
}

bool ParameterDescriptor::is_same_as(const ParameterDescriptor& other) const {
  // "pH" matches both "Field pH" and "Lab pH", but those two do not match each other.
  const bool may_share_method =
      method == other.method || ((method.empty() || other.method.empty()) &&
                                 get_catalogue().modifiers.methods.contains(method + other.method));
  return has_same_subject(other) && determinand == other.determinand &&
         statistic == other.statistic && may_share_method;
}

std::optional<int> ParameterDescriptor::get_specificity() const {
  const bool is_central = statistic.empty() || statistic == "mean" || statistic == "median";
  if (determinand == nullptr || is_derived || !is_central) return {};
  return (method.empty() || method == "field" ? 0 : 1) + (statistic.empty() ? 0 : 2) +
         (context.empty() ? 0 : 4);
}

ParameterDescriptor identify_parameter(std::string_view name, std::string_view unit) {
  ParameterDescriptor descriptor{.unit = parse_unit(unit)};
  if (name.size() > max_name_bytes)
    return {.unit = descriptor.unit, .context = {make_lookup_key(name)}};
  if (const std::size_t marker = name.rfind(method_marker); marker != std::string_view::npos) {
    descriptor.method = make_lookup_key(name.substr(marker + method_marker.size()));
    name = name.substr(0, marker);
  }
  Words words = tokenize(parse_header(name).stem);
  descriptor.basis = extract_basis(words);
  if (descriptor.unit && !descriptor.unit->basis.empty()) descriptor.basis = descriptor.unit->basis;
  const NameMatch match = extract_parameter(words, descriptor);
  if (descriptor.partial_match != nullptr) erase_implied_phrases(words, *descriptor.partial_match);
  extract_modifiers(words, descriptor);
  if (!match.has_code) descriptor.context = std::move(words);
  if (descriptor.partial_match != nullptr) resolve_variant(name, descriptor);
  if (descriptor.partial_match != nullptr && is_false_match(match, descriptor)) {
    descriptor.partial_match = nullptr;
    descriptor.context.push_back(match.key);
  }
  std::ranges::sort(descriptor.context);
  if (descriptor.partial_match == nullptr) return descriptor;
  if (descriptor.basis.empty()) descriptor.basis = descriptor.partial_match->default_basis;
  if (!is_raw_signal(descriptor.partial_match, descriptor.unit) &&
      std::ranges::all_of(descriptor.context, is_location_word))
    descriptor.determinand = descriptor.partial_match;
  return descriptor;
}

std::string get_default_unit(const ParameterDescriptor& descriptor) {
  const Determinand* determinand = descriptor.partial_match;
  return determinand && determinand->has_default_unit && !descriptor.is_derived ? determinand->unit
                                                                                : "";
}

double get_incubation_days(const table::Column& column) {
  if (column.role != table::ColumnRole::measurement) return 0;
  const ParameterDescriptor descriptor = identify_parameter(column);
  const Determinand* determinand =
      descriptor.determinand != nullptr ? descriptor.determinand : descriptor.partial_match;
  return determinand != nullptr ? determinand->incubation_days : 0;
}

Turnaround get_turnaround(const table::Column& column) {
  if (column.role != table::ColumnRole::measurement || is_location_column(column))
    return Turnaround::probe;
  const Determinand* determinand = identify_parameter(column).partial_match;
  return determinand != nullptr ? determinand->turnaround : Turnaround::slower;
}

}  // namespace thalweg::water
