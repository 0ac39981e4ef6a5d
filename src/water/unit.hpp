#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "water/catalogue.hpp"

namespace thalweg::water {

// Parses a catalogue unit in any notation: "mg/L", "mg l-1", "mg N/l", "mg/L as N". Returns nullopt
// if the unit is unknown.
std::optional<Unit> parse_unit(std::string_view text);

// Returns the catalogue's symbol for a unit: "mg/L as N" for "milligrams per liter as nitrogen".
// Other text is returned unchanged.
std::string abbreviate_unit(std::string_view text);

// Returns whether `unit` is a sensor voltage rather than a unit of `determinand`: true for "pH mV",
// false for "ORP mV".
bool is_raw_signal(const Determinand* determinand, const std::optional<Unit>& unit);

// Returns whether `text` denotes the absence of a unit: "", "-", "None", "std units".
bool is_unitless(std::string_view text);

}  // namespace thalweg::water
