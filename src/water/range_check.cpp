#include "water/range_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "water/conversion.hpp"
#include "water/range.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

Range get_physical_range(const table::Column& column) {
  const ParameterDescriptor descriptor = identify_parameter(column);
  const Determinand* determinand = descriptor.determinand;
  if (descriptor.is_derived) return {};
  if (determinand == nullptr) {
    const bool is_concentration = descriptor.unit && descriptor.unit->dimension == "concentration";
    return is_concentration &&
                   (!descriptor.partial_match || descriptor.partial_match->min_value == 0)
               ? Range{0}
               : Range{};
  }
  if (column.unit.empty()) {  // Only a unit-independent bound can be used.
    if (determinand->unit.empty()) return {determinand->min_value, determinand->max_value};
    return determinand->min_value == 0 ? Range{0} : Range{};
  }
  ParameterDescriptor standard = descriptor;
  standard.unit = parse_unit(determinand->unit);
  const std::optional<UnitConversion> conversion = find_unit_conversion(standard, descriptor);
  if (!conversion) return {};
  // In mg/L: 1 kg/L for a single element or ion. Otherwise 3 kg/L, which exceeds both the density
  // of sludge and the oxygen demand of oil.
  const double max_concentration = determinand->grams_per_mole.empty() ? 3e6 : 1e6;
  const double max_value = standard.unit->dimension == "concentration"
                               ? max_concentration / standard.unit->scale
                               : HUGE_VAL;
  return {(*conversion)(determinand->min_value),
          (*conversion)(std::min(determinand->max_value, max_value))};
}

std::string format_cell_list(const table::Column& column, std::span<const RowIndex> rows,
                             std::span<const std::uint32_t> file_rows) {
  constexpr std::size_t max_listed_count = 10;
  std::vector<std::string> cells;
  for (const RowIndex row : rows.first(std::min(rows.size(), max_listed_count))) {
    cells.push_back(fmt::format("{} (row {})", column.values[row], file_rows[row]));
  }
  if (rows.size() > max_listed_count)
    cells.push_back(fmt::format("and {} more", rows.size() - max_listed_count));
  return join(cells);
}

}  // namespace

std::optional<Diagnostic> mask_out_of_range_values(table::Column& column,
                                                   std::span<const std::uint32_t> file_rows) {
  if (column.type != table::ColumnType::number || column.role != table::ColumnRole::measurement)
    return {};
  const Range range = get_physical_range(column);
  std::vector<RowIndex> out_of_range_rows;
  for (RowIndex row = 0; row < column.values.size(); ++row) {
    const double value = column.values[row];
    if (value < range.lower || value > range.upper) out_of_range_rows.push_back(row);
  }
  if (out_of_range_rows.empty()) return {};
  const std::size_t detected_count = column.compute_stats().detected_count;
  // Many out-of-range values indicate that the column is scaled, offset or misnamed, unless they
  // are all equal, which indicates a missing-value code.
  const bool is_missing_code = std::ranges::all_of(out_of_range_rows, [&](RowIndex row) {
    return column.values[row] == column.values[out_of_range_rows[0]];
  });
  if (!is_missing_code && out_of_range_rows.size() > 10 &&
      out_of_range_rows.size() > detected_count / 4) {
    return make_diagnostic({"out_of_range_column",
                            "\"{column}\": {count} of its {detected_count} values cannot occur in "
                            "nature, so it may be scaled, offset or misnamed. All were kept."},
                           {{"column", column.header},
                            {"count", out_of_range_rows.size()},
                            {"detected_count", detected_count}});
  }
  Diagnostic note = make_diagnostic(
      {"out_of_range_values", "\"{column}\": left out {values} that cannot occur: {cells}."},
      {{"column", column.header},
       {"values", format_count(out_of_range_rows.size(), "value")},
       {"cells", format_cell_list(column, out_of_range_rows, file_rows)}});
  for (const RowIndex row : out_of_range_rows) column.values[row] = missing_value;
  return note;
}

}  // namespace thalweg::water
