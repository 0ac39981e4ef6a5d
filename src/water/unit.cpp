#include "water/unit.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "water/keywords.hpp"

namespace thalweg::water {
namespace {

using WordSpan = std::span<const std::string>;

std::optional<Unit> look_up_unit(WordSpan words) {
  const auto entry = get_catalogue().units.find(join(words, ""));
  if (entry == get_catalogue().units.end()) return {};
  return entry->second;
}

std::string parse_basis(WordSpan words) {
  // "N-NO3" and "NO3-N" both have nitrogen as their basis.
  for (const std::string& word : words) {
    if (word == "n" || word == "p") return word;
  }
  const std::string key = join(words, "");
  const auto basis = get_catalogue().bases.find(key);
  return basis == get_catalogue().bases.end() ? key : make_lookup_key(basis->second.formula);
}

std::optional<Unit> attach_basis(std::optional<Unit> unit, WordSpan basis) {
  if (unit) unit->basis = parse_basis(basis);
  return unit;
}

// "mg/L as N", "mg/l CaCO3", "µS/cm at 25 °C".
std::optional<Unit> parse_unit_with_suffix(WordSpan words) {
  for (std::size_t length = words.size() - 1; length > 0; --length) {
    std::optional<Unit> unit = look_up_unit(words.first(length));
    if (!unit) continue;
    const WordSpan suffix = words.subspan(length);
    if (suffix[0] == "as") return attach_basis(unit, suffix.subspan(1));
    if (unit->dimension == "conductivity") return unit;
    if (unit->dimension == "concentration" && get_catalogue().bases.contains(parse_basis(suffix))) {
      return attach_basis(unit, suffix);
    }
  }
  return {};
}

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  constexpr std::size_t max_word_count = 16;
  const auto& exact_units = get_catalogue().case_sensitive_units;
  if (const auto exact = exact_units.find(text.substr(0, text.find(' ')));
      exact != exact_units.end())
    return exact->second;
  std::vector<std::string> words = tokenize(text);
  if (words.empty() || words.size() > max_word_count) return {};
  // Neither the "per" of "mg per L" nor the exponent of "mg L-1" changes the key.
  const auto is_division = [](const std::string& word) { return word == "per" || word == "1"; };
  words.erase(std::remove_if(words.begin() + 1, words.end(), is_division), words.end());
  if (auto unit = look_up_unit(words)) return unit;
  if (auto unit = parse_unit_with_suffix(words)) return unit;
  if (words.size() < 3 || words.back() != "l") return {};
  return attach_basis(look_up_unit({{words.front(), words.back()}}),  // "mg N/L"
                      WordSpan(words).subspan(1, words.size() - 2));
}

std::string abbreviate_unit(std::string_view text) {
  const std::optional<Unit> unit = parse_unit(text);
  if (!unit) return std::string(text);
  if (unit->basis.empty()) return unit->symbol;
  if (const auto basis = get_catalogue().bases.find(unit->basis);
      basis != get_catalogue().bases.end())
    return unit->symbol + " as " + basis->second.formula;
  if (const std::size_t as = text.rfind(" as "); as != std::string_view::npos)
    return unit->symbol + std::string(text.substr(as));
  const std::size_t open = text.find('('), close = text.find(')', open);  // "µg(Pb)/L"
  if (close == std::string_view::npos) return std::string(text);
  return unit->symbol + " as " + std::string(text.substr(open + 1, close - open - 1));
}

bool is_raw_signal(const Determinand* determinand, const std::optional<Unit>& unit) {
  return determinand != nullptr && unit && unit->dimension == "voltage" &&
         determinand->unit != "mV";
}

bool is_unitless(std::string_view text) {
  static const KeywordSet unitless_keywords(
      "-, none, unitless, dimensionless, adimensional, no unit, sans unité, n/a, units, unit, pH, "
      "pH units, pH unit, U.pH, unidades de pH, unité pH, SU, std units, standard units");
  return unitless_keywords.matches(text);
}

}  // namespace thalweg::water
