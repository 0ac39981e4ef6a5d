#include "io/columns/missing_codes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "io/parse/missing_code.hpp"
#include "io/token_counter.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/range_check.hpp"

namespace thalweg::io {
namespace {

constexpr double min_unambiguous_code = 999'999;
constexpr std::size_t min_reference_count = 3, sufficient_reference_count = 20;

// Statistics of the values that do not have the form of a missing-value code.
struct ReferenceValues {
  double min_value = HUGE_VAL, max_value = -HUGE_VAL, sum = 0;
  std::size_t count = 0;
};

// Returns whether `value`, which has the form of a code, is impossible for the column's parameter.
bool is_implausible_code(double value, const table::Column& column,
                         const water::ParameterDescriptor& descriptor) {
  constexpr double bound_margin = 1.02;  // 99.9 °C is just within the range of liquid water.
  if (std::abs(value) >= min_unambiguous_code) return true;
  if (value < 0 && descriptor.determinand && !descriptor.is_derived &&
      descriptor.determinand->min_value == 0)
    return true;
  table::Column probe{.header = column.header,
                      .name = column.name,
                      .unit = column.unit,
                      .values = {value * bound_margin}};
  return water::mask_out_of_range_values(probe, std::array<std::uint32_t, 1>{}).has_value();
}

// Returns whether the magnitude of `value` exceeds that of every reference value by `min_ratio`.
// Concentrations are log-normal, so only a ratio separates a code from a real extreme.
bool exceeds_reference_scale(double value, std::size_t count, const ReferenceValues& reference,
                             const water::ParameterDescriptor& descriptor) {
  const double magnitude = std::abs(value);
  if (magnitude <= 99 && (descriptor.determinand || count == 1)) return false;
  // Counts of organisms span orders of magnitude from one sample to the next.
  const bool has_enough_references =
      reference.count >= sufficient_reference_count &&
      !(descriptor.unit && descriptor.unit->dimension == "organisms");
  const double min_ratio = count == 1               ? (has_enough_references ? 100 : 1000)
                           : !has_enough_references ? 100
                           : magnitude >= 9999      ? 5
                                                    : 10;
  return magnitude >
         min_ratio * std::max(std::abs(reference.min_value), std::abs(reference.max_value));
}

// Returns whether the negative `value` is an outlier below the reference values.
bool is_isolated_negative(double value, std::size_t count, const ReferenceValues& reference,
                          const water::ParameterDescriptor& descriptor) {
  const auto is_below_by = [&](double range_count) {
    return value < 2 * reference.min_value &&
           reference.min_value - value > range_count * (reference.max_value - reference.min_value);
  };
  const bool has_enough_references = reference.count >= sufficient_reference_count;
  const water::Determinand* parameter =
      descriptor.determinand ? descriptor.determinand : descriptor.partial_match;
  const bool is_often_negative =
      descriptor.is_derived ||
      (parameter != nullptr && (parameter->symbol == "Tair" || parameter->symbol == "ORP"));
  if (is_often_negative) return has_enough_references && count > 2 && is_below_by(3);
  const bool is_short_code = value >= -99;  // A real value is more often -9 or -99 than -99.9.
  if (reference.min_value >= 0 && (count >= (is_short_code ? 3U : 2U) || is_below_by(10)))
    return true;
  return is_short_code ? has_enough_references && is_below_by(count > 1 ? 1 : 3) : is_below_by(1);
}

// `value` has the form of a code, and occurs `count` times.
bool is_code_given_reference(double value, std::size_t count, const ReferenceValues& reference,
                             const table::Column& column) {
  const water::ParameterDescriptor descriptor = water::identify_parameter(column);
  if (reference.count < min_reference_count) return is_implausible_code(value, column, descriptor);
  // In a column that is scaled or misnamed, the other values are as implausible.
  const bool is_typical =
      std::abs(value) < min_unambiguous_code && reference.sum / reference.count / value > 0.5;
  return (!is_typical && is_implausible_code(value, column, descriptor)) ||
         exceeds_reference_scale(value, count, reference, descriptor) ||
         (value < 0 && is_isolated_negative(value, count, reference, descriptor));
}

ReferenceValues summarize_reference_values(const table::Column& column) {
  ReferenceValues reference;
  for (const double value : column.values) {
    if (std::isnan(value) || has_missing_code_form(value)) continue;
    reference = {std::min(reference.min_value, value), std::max(reference.max_value, value),
                 reference.sum + value, reference.count + 1};
  }
  return reference;
}

using CodeCounts = std::map<double, std::size_t>;

CodeCounts count_code_forms(const table::Column& column) {
  CodeCounts counts;
  for (const double value : column.values) {
    if (has_missing_code_form(value)) ++counts[value];
  }
  return counts;
}

void mask_values(const CodeCounts& counts, table::Column& column, std::vector<Diagnostic>& notes) {
  if (counts.empty()) return;
  TokenCounter codes;
  for (const auto& [value, count] : counts) codes.add(fmt::format("{}", value), count);
  codes.report({"missing_value_codes", "\"{column}\": read as missing-value codes: {counts}."},
               notes, {{"column", column.header}});
  std::ranges::replace_if(
      column.values, [&](double value) { return !std::isnan(value) && counts.contains(value); },
      missing_value);
}

}  // namespace

void mask_missing_codes(table::Column& column, CodeEvidence evidence,
                        std::vector<Diagnostic>& notes) {
  CodeCounts counts = count_code_forms(column);
  if (counts.empty()) return;
  const ReferenceValues reference =
      evidence == CodeEvidence::column ? summarize_reference_values(column) : ReferenceValues{};
  std::erase_if(counts, [&](const auto& entry) {
    return !is_code_given_reference(entry.first, entry.second, reference, column);
  });
  mask_values(counts, column, notes);
}

void mask_missing_codes(table::Column& column, double min_trained, double max_trained,
                        std::vector<Diagnostic>& notes) {
  CodeCounts counts = count_code_forms(column);
  std::erase_if(counts, [&](const auto& entry) {
    return !is_missing_code(entry.first, column, min_trained, max_trained);
  });
  mask_values(counts, column, notes);
}

bool is_missing_code(double value, const table::Column& column, double min_trained,
                     double max_trained) {
  if (!has_missing_code_form(value) ||
      (value >= min_trained && value <= max_trained && std::isfinite(max_trained - min_trained)))
    return false;
  return is_code_given_reference(value, 1,
                                 {min_trained, max_trained, 0, sufficient_reference_count}, column);
}

}  // namespace thalweg::io
