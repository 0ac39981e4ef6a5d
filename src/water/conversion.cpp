#include "water/conversion.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/names/name_matching.hpp"

namespace thalweg::water {
namespace {

const Basis* find_element_basis(const std::string& key) {
  const auto basis = get_catalogue().bases.find(key);
  return basis == get_catalogue().bases.end() || basis->second.element.empty() ? nullptr
                                                                               : &basis->second;
}

// Returns the size of the unit in mmol/L, if the catalogue has the molar mass or charge it needs.
std::optional<double> get_size_in_moles(const ParameterDescriptor& descriptor) {
  const Unit& unit = *descriptor.unit;
  if (unit.dimension == "molarity") return unit.scale;
  const Determinand* determinand = descriptor.determinand;
  if (determinand == nullptr) return {};
  if (unit.dimension == "equivalents" && determinand->charge > 0)
    return unit.scale / determinand->charge;
  const auto mass = determinand->grams_per_mole.find(descriptor.basis);
  if (unit.dimension != "concentration" || mass == determinand->grams_per_mole.end()) return {};
  return unit.scale / mass->second;
}

// Returns the factor between two bases of one element, which is the same for every parameter.
std::optional<double> get_basis_factor(const ParameterDescriptor& from,
                                       const ParameterDescriptor& to) {
  if (from.basis == to.basis || from.unit->dimension != "concentration") return 1;
  const Basis *from_basis = find_element_basis(from.basis),
              *to_basis = find_element_basis(to.basis);
  if (from_basis != nullptr && to_basis != nullptr && from_basis->element == to_basis->element)
    return to_basis->grams_per_mole / from_basis->grams_per_mole;
  // "mg O2/L" of BOD is "mg/L": an unstated basis is harmless where there is no choice of basis.
  const bool has_choice =
      from_basis != nullptr || to_basis != nullptr ||
      (from.partial_match != nullptr && from.partial_match->grams_per_mole.size() > 1);
  if (!has_choice && (from.basis.empty() || to.basis.empty())) return 1;
  return {};
}

}  // namespace

double round_off_noise(double value, int digit_count) {
  if (!std::isfinite(value)) return value;
  std::array<char, 32> text;
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, digit_count - 1)
          .ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

double UnitConversion::operator()(double value) const {
  if (is_identity()) return value;
  // Subtracting an offset such as 32 °F causes cancellation, so fewer digits are reliable.
  return round_off_noise((value - source_offset) * factor + target_offset,
                         source_offset == target_offset ? 15 : 12);
}

Measurement UnitConversion::operator()(Measurement measurement) const {
  if (!measurement.is_censored()) return Measurement::exactly((*this)(measurement.low));
  const double limit = (*this)(measurement.limit());
  return measurement.is_above_limit() ? Measurement::above(limit) : Measurement::below(limit);
}

void UnitConversion::apply_to(table::Column& column) const {
  for (double& value : column.values) value = (*this)(value);
  for (table::CensoredCell& cell : column.censored) cell.interval = (*this)(cell.interval);
}

std::optional<UnitConversion> find_unit_conversion(const ParameterDescriptor& from,
                                                   const ParameterDescriptor& to) {
  if (!from.unit || !to.unit) return {};
  if (from.unit->dimension == to.unit->dimension) {
    if (const std::optional<double> factor = get_basis_factor(from, to))
      return UnitConversion{from.unit->offset, *factor * from.unit->scale / to.unit->scale,
                            to.unit->offset};
  }
  const std::optional<double> from_size = get_size_in_moles(from), to_size = get_size_in_moles(to);
  if (!from_size || !to_size) return {};
  return UnitConversion{.factor = *from_size / *to_size};
}

std::optional<UnitConversion> find_unit_conversion(std::string_view from_unit,
                                                   std::string_view to_unit,
                                                   std::string_view name) {
  if (normalize_name(from_unit) == normalize_name(to_unit)) return UnitConversion{};
  return find_unit_conversion(identify_parameter(name, from_unit),
                              identify_parameter(name, to_unit));
}

}  // namespace thalweg::water
