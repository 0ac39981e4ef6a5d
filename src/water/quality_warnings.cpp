#include "water/quality_warnings.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

std::optional<Diagnostic> check_detection_limits(const table::Column& column) {
  std::set<double> limits;
  for (const auto& [row, interval] : column.censored) {
    if (!interval.is_above_limit() && !std::isnan(interval.high)) limits.insert(interval.high);
  }
  if (limits.size() < 2) return {};
  return make_diagnostic({"varying_detection_limits",
                          "\"{column}\" has {count} detection limits, from {min_limit} to "
                          "{max_limit}. A change of limit can look like a change in the water."},
                         {{"column", column.header},
                          {"count", limits.size()},
                          {"min_limit", *limits.begin()},
                          {"max_limit", *limits.rbegin()}});
}

std::optional<Diagnostic> check_zero_count(const table::Column& column) {
  const ParameterDescriptor descriptor = identify_parameter(column);
  const auto unit = column.unit.empty() && descriptor.determinand
                        ? parse_unit(descriptor.determinand->unit)
                        : descriptor.unit;
  if (!unit || unit->dimension != "concentration") return {};
  const std::size_t zero_count = std::ranges::count(column.values, 0.0);
  if (zero_count < 3) return {};
  const std::size_t detected_count = column.compute_stats().detected_count;
  if (zero_count < detected_count / 20) return {};
  return make_diagnostic(
      {"frequent_zeros",
       "\"{column}\" is exactly 0 in {count} of {detected_count} values. They were kept as zeros, "
       "but may be non-detects."},
      {{"column", column.header}, {"count", zero_count}, {"detected_count", detected_count}});
}

// An outlier lies outside the range from the 5th to the 95th percentile by more than three times
// that range's width, and by more than 1.
std::optional<Diagnostic> check_coordinate_outliers(const table::Column& column,
                                                    std::span<const std::uint32_t> file_rows) {
  std::vector<double> present_values = column.values;
  std::erase_if(present_values, [](double value) { return std::isnan(value); });
  if (present_values.size() < 5) return {};
  const auto select_by_rank = [&](std::size_t rank) {
    std::ranges::nth_element(present_values, present_values.begin() + rank);
    return present_values[rank];
  };
  const std::size_t tail_count = std::max<std::size_t>(present_values.size() / 20, 1);
  const double low = select_by_rank(tail_count),
               high = select_by_rank(present_values.size() - 1 - tail_count);
  const double margin = std::max(3 * (high - low), 1.0);
  const auto is_outlier = [&](double value) {
    return value < low - margin || value > high + margin;
  };
  const auto first_outlier = std::ranges::find_if(column.values, is_outlier);
  if (first_outlier == column.values.end()) return {};
  return make_diagnostic(
      {"coordinate_outliers",
       "\"{column}\" has {values} far from the rest, the first being {value} in row {row}. Most "
       "lie from {low} to {high}."},
      {{"column", column.header},
       {"values", format_count(std::ranges::count_if(present_values, is_outlier), "value")},
       {"value", *first_outlier},
       {"row", file_rows[first_outlier - column.values.begin()]},
       {"low", low},
       {"high", high}});
}

}  // namespace

std::vector<Diagnostic> find_quality_warnings(const table::Column& column,
                                              std::span<const std::uint32_t> file_rows) {
  std::vector<Diagnostic> warnings;
  const auto add_warning = [&](const std::optional<Diagnostic>& warning) {
    if (warning) warnings.push_back(*warning);
  };
  if (column.type != table::ColumnType::number) return warnings;
  if (column.role == table::ColumnRole::coordinate)
    add_warning(check_coordinate_outliers(column, file_rows));
  if (column.role == table::ColumnRole::measurement) {
    add_warning(check_detection_limits(column));
    add_warning(check_zero_count(column));
  }
  return warnings;
}

}  // namespace thalweg::water
