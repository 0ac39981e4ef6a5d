// The catalogue of determinands (water-quality parameters), units and reporting bases. A basis is
// the substance whose mass a concentration expresses: nitrate "as N" has the basis "n". The data
// are in catalogue.toml, which documents each field.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "water/keywords.hpp"

namespace thalweg::water {

enum class Turnaround { probe, same_day, slower };

struct Determinand {
  std::string symbol;
  std::string unit;
  bool has_default_unit;
  double min_value, max_value;
  Turnaround turnaround;
  double incubation_days;
  bool is_solute;
  std::map<std::string, double> grams_per_mole;  // By basis.
  double charge;                                 // Equivalents per mole, or 0.
  std::string default_basis, percent_symbol, dissolved_symbol;
  std::map<std::string, std::string> acronyms;  // Upper-case name to another symbol.
  std::vector<std::string> implied_keys, computed_from, depends_on;
};

struct Basis {
  std::string formula;  // "NO3".
  std::string element;  // Bases of the same element are convertible. May be empty.
  double grams_per_mole = 0;
};

// Keywords that can qualify a parameter's name without denoting a different quantity.
struct Modifiers {
  KeywordSet dissolved{""}, derived{""}, neutral{""}, location{""};
  KeywordSet whole_names_only{""}, names_needing_unit{""}, anions{""};
  std::unordered_map<std::string, std::string> statistics, methods;  // From key to standard name.
};

struct Unit {
  std::string dimension;
  double scale = 1, offset = 0;  // x in this unit is (x - offset) * scale in the base unit.
  std::string symbol;
  std::string basis;
};

struct ParameterAlias {
  const Determinand* determinand;
  std::string basis;  // Set if the alias implies a basis, as "NO3-N" does.
  bool is_code = false;
};

struct Catalogue {
  std::map<std::string, Determinand> determinands;                // By symbol.
  std::unordered_map<std::string, ParameterAlias> aliases;        // By key.
  std::unordered_map<std::string, Unit> units;                    // By key.
  std::map<std::string, Unit, std::less<>> case_sensitive_units;  // By exact spelling.
  std::unordered_map<std::string, Basis> bases;  // By the lookup key of the formula or name.
  Modifiers modifiers;
};

const Catalogue& get_catalogue();

}  // namespace thalweg::water
