#include "water/catalogue.hpp"

#include <toml++/toml.h>

#include <limits>
#include <stdexcept>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "water/keywords.hpp"

namespace thalweg::water {

std::string_view catalogue_text();

namespace {

using Node = toml::node_view<const toml::node>;

std::vector<std::string> parse_toml_list(Node node) {
  return split(node.value_or(std::string_view()), ',');
}

void for_each_entry(Node node, auto visit) {
  if (!node.is_table()) return;
  for (const auto& [key, value] : *node.as_table()) visit(std::string(key.str()), Node(value));
}

Turnaround parse_turnaround(std::string_view name) {
  if (name == "probe") return Turnaround::probe;
  return name == "same_day" ? Turnaround::same_day : Turnaround::slower;
}

Determinand load_determinand(const std::string& symbol, Node entry, Node bases) {
  Determinand determinand{
      .symbol = symbol,
      .unit = entry["unit"].value_or(entry["usual_unit"].value_or("")),
      .has_default_unit = !entry["unit"],
      .min_value = entry["least"].value_or(0.0),
      .max_value = entry["most"].value_or(std::numeric_limits<double>::infinity()),
      .turnaround = parse_turnaround(entry["known"].value_or("")),
      .incubation_days = entry["incubation_days"].value_or(0.0),
      .is_solute = entry["solute"].value_or(false),
      .charge = entry["charge"].value_or(0.0),
      .default_basis = make_lookup_key(entry["usual_basis"].value_or("")),
      .percent_symbol = entry["in_percent"].value_or(""),
      .dissolved_symbol = entry["when_dissolved"].value_or(""),
      .implied_keys = map_to_vector(parse_toml_list(entry["implies"]), make_lookup_key),
      .computed_from = parse_toml_list(entry["computed_from"]),
      .depends_on = parse_toml_list(entry["depends_on"])};
  const Node masses = entry["element"] ? bases[entry["element"].value_or("")] : entry["mass"];
  for_each_entry(masses, [&](const std::string& basis, Node mass) {
    determinand.grams_per_mole[make_lookup_key(basis)] = mass.value_or(0.0);
  });
  if (determinand.grams_per_mole.size() == 1)
    determinand.default_basis = determinand.grams_per_mole.begin()->first;
  for_each_entry(entry["acronyms"], [&](const std::string& acronym, Node other_symbol) {
    determinand.acronyms[acronym] = other_symbol.value_or("");
  });
  return determinand;
}

std::unordered_map<std::string, Basis> load_bases(const toml::table& file) {
  std::unordered_map<std::string, Basis> bases;
  for_each_entry(file["bases"], [&](const std::string& element, Node masses) {
    for_each_entry(masses, [&](const std::string& formula, Node mass) {
      bases[make_lookup_key(formula)] = {formula, element, mass.value_or(0.0)};
    });
  });
  for_each_entry(file["basis_names"], [&](const std::string& formula, Node names) {
    const Basis basis = bases.try_emplace(make_lookup_key(formula), formula).first->second;
    for (const std::string& name : parse_toml_list(names)) bases[make_lookup_key(name)] = basis;
  });
  return bases;
}

Modifiers load_modifiers(Node words) {
  const auto load_keywords = [&](std::string_view name) {
    return KeywordSet(words[name].value_or(std::string_view()));
  };
  const auto load_synonyms = [&](std::string_view name) {
    std::unordered_map<std::string, std::string> standard_names;
    for_each_entry(words[name], [&](const std::string& standard_name, Node synonyms) {
      standard_names[standard_name] = standard_name;
      for (const std::string& word : parse_toml_list(synonyms))
        standard_names[make_lookup_key(word)] = standard_name;
    });
    return standard_names;
  };
  return {.dissolved = load_keywords("dissolved"),
          .derived = load_keywords("derived"),
          .neutral = load_keywords("neutral"),
          .location = load_keywords("location"),
          .whole_names_only = load_keywords("whole_names_only"),
          .names_needing_unit = load_keywords("names_needing_unit"),
          .anions = load_keywords("anions"),
          .statistics = load_synonyms("statistics"),
          .methods = load_synonyms("methods")};
}

void add_aliases(Catalogue& result, const std::vector<std::string>& names,
                 const ParameterAlias& alias) {
  for (const std::string& name : names) {
    const auto [entry, is_new] = result.aliases.try_emplace(make_lookup_key(name), alias);
    if (entry->second.determinand != alias.determinand) {
      throw std::logic_error("the catalogue has two parameters named " + name);
    }
  }
}

Catalogue load_catalogue() {
  const toml::table file = toml::parse(catalogue_text());
  Catalogue result{.bases = load_bases(file), .modifiers = load_modifiers(file["words"])};
  for_each_entry(file["units"], [&](const std::string& dimension, Node units) {
    for (const toml::node& item : *units.as_array()) {
      const Node unit(item);
      const std::vector<std::string> names = parse_toml_list(unit[1]);
      for (const std::string& name : names) {
        result.units[make_lookup_key(name)] = {dimension, unit[0].value_or(1.0),
                                               unit[2].value_or(0.0), names[0]};
      }
    }
  });
  for_each_entry(file["case_sensitive_units"], [&](const std::string& spelling, Node unit) {
    result.case_sensitive_units[spelling] = result.units.at(make_lookup_key(unit.value_or("")));
  });
  for_each_entry(file["parameter"], [&](const std::string& symbol, Node entry) {
    const Determinand* determinand =
        &(result.determinands[symbol] = load_determinand(symbol, entry, file["bases"]));
    for_each_entry(entry["as"], [&](const std::string& basis, Node names) {
      add_aliases(result, parse_toml_list(names), {determinand, make_lookup_key(basis)});
    });
    add_aliases(result, split(symbol, ','), {determinand});
    add_aliases(result, parse_toml_list(entry["names"]), {determinand});
    for (const std::string& code : parse_toml_list(entry["usgs"])) {
      add_aliases(result, {code, "p" + code}, {.determinand = determinand, .is_code = true});
    }
  });
  return result;
}

}  // namespace

const Catalogue& get_catalogue() {
  static const Catalogue result = load_catalogue();
  return result;
}

}  // namespace thalweg::water
