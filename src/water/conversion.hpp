#pragma once

#include <optional>
#include <string_view>

#include "table/column.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::water {

// An affine unit conversion: x becomes (x - source_offset) * factor + target_offset.
struct UnitConversion {
  double source_offset = 0, factor = 1, target_offset = 0;

  bool is_identity() const { return factor == 1 && source_offset == target_offset; }
  // Converts `value` and applies `round_off_noise`, so that 1200 µg/L equals the parsed value of
  // "1.2" mg/L exactly.
  double operator()(double value) const;
  Measurement operator()(Measurement measurement) const;
  void apply_to(table::Column& column) const;
};

// Returns `value` rounded to `digit_count` significant digits, to remove floating-point error.
double round_off_noise(double value, int digit_count = 15);

// Returns the conversion between the units and bases of two columns of the same parameter. Returns
// nullopt if a unit is unknown, the dimensions or bases are incompatible, or only one side states a
// basis that affects the result.
std::optional<UnitConversion> find_unit_conversion(const ParameterDescriptor& from,
                                                   const ParameterDescriptor& to);

// Returns the conversion between two units of the parameter `name`. An unknown unit converts only
// to itself.
std::optional<UnitConversion> find_unit_conversion(std::string_view from_unit,
                                                   std::string_view to_unit,
                                                   std::string_view name = {});

}  // namespace thalweg::water
