#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/column.hpp"
#include "water/catalogue.hpp"

namespace thalweg::water {

// The quantity that a column holds, as far as its name and unit state it.
struct ParameterDescriptor {
  // The parameter that the whole name denotes. Null if any word of the name is unrecognized.
  const Determinand* determinand = nullptr;
  // The parameter that a part of the name denotes: Tw in "Temperature, soil". It is used by checks
  // that prefer false positives, such as target leakage detection, and never to select a value.
  const Determinand* partial_match = nullptr;
  std::optional<Unit> unit;  // Empty if no unit is stated, or it is not in the catalogue.
  std::string basis;         // From the unit, the name or the parameter's convention. May be empty.
  bool is_dissolved = false;
  bool is_derived = false;  // A load, logarithm, ratio or change, and not the quantity itself.
  std::string statistic;    // "mean", "median", "minimum", "maximum", or empty for one result.
  std::string method;       // "field", "lab", what follows `method_marker`, or empty.
  // The remaining words, sorted: a location, depth, medium or time basis.
  std::vector<std::string> context;

  // Returns whether `other` has the same parameter, fraction and location, regardless of statistic,
  // method, basis and unit.
  bool has_same_subject(const ParameterDescriptor& other) const;
  // Returns whether `has_same_subject` holds and the statistic and method also agree, so that a
  // unit conversion relates the two columns.
  bool is_same_as(const ParameterDescriptor& other) const;
  // Returns a rank among the candidate columns for `determinand`: 0 if the name has no qualifier,
  // and higher for a method, a mean or a location. Returns nullopt for an extreme or a derived
  // quantity.
  std::optional<int> get_specificity() const;
};

// Precedes a method's label at the end of a name: "Lead, method EPA 200.8".
inline constexpr std::string_view method_marker = ", method ";

ParameterDescriptor identify_parameter(std::string_view name, std::string_view unit);
inline ParameterDescriptor identify_parameter(const table::Column& column) {
  return identify_parameter(column.name, column.unit);
}

// Returns the unit to assume for a column that states none, or "" if there is no safe default.
std::string get_default_unit(const ParameterDescriptor& descriptor);

// Returns how soon after sampling the value of `column` is available. A parameter that is not in
// the catalogue is `slower`; times, stations and coordinates are `probe`.
Turnaround get_turnaround(const table::Column& column);

// Returns the minimum time from sampling to result for the column's method, or 0 if it has none.
double get_incubation_days(const table::Column& column);

}  // namespace thalweg::water
