#include "io/long_format/depths.hpp"

#include <map>

#include "base/error.hpp"
#include "io/columns/column_parser.hpp"
#include "water/conversion.hpp"

namespace thalweg::io {
namespace {

// By unit.
using DepthConversions = std::map<std::string_view, std::optional<water::UnitConversion>>;

StringColumn convert_to_metres(const TextTable& sheet, const Field& depths, const Field& units,
                               const DepthConversions& conversions, const ReadOptions& options) {
  ParseDiagnostics diagnostics;
  table::Column numbers{.header = depths.header};
  make_column_parser(sheet, options).parse_numbers(depths.cells, numbers, diagnostics);
  StringColumn converted;
  for (RowIndex row = 0; row < sheet.row_count(); ++row) {
    const std::string_view unit = get_metadata(&units, row);
    if (std::isnan(numbers.values[row]) || unit.empty()) {
      converted.set_cell(row, depths.cells[row]);
      continue;
    }
    const std::optional<water::UnitConversion>& conversion = conversions.at(unit);
    if (!conversion) {
      throw_input_error(
          "{}, row {}, column \"{}\": \"{}\" is not a unit of length. Write m, cm or ft.",
          sheet.source, sheet.file_rows[row], units.header, unit);
    }
    // With an exponent, the point cannot be taken for a thousands separator.
    converted.set_cell(row, fmt::format("{:.14e}", (*conversion)(numbers.values[row])));
  }
  return converted;
}

}  // namespace

void apply_depth_units(TextTable& sheet, const LongLayout& layout, const ReadOptions& options) {
  for (const Binding& binding : layout.get_bindings(LongRole::depth)) {
    Field& depths = sheet.fields[binding.field_index];
    const Field* units = layout.find_partner(sheet, binding, LongRole::depth_unit);
    if (units == nullptr || depths.cells.concatenated_text().empty()) continue;
    DepthConversions conversions;
    for (RowIndex row = 0; row < sheet.row_count(); ++row) {
      const std::string_view unit = get_metadata(units, row);
      if (!unit.empty() && !depths.cells[row].empty() && !conversions.contains(unit))
        conversions[unit] = water::find_unit_conversion(unit, "m");
    }
    if (conversions.empty()) continue;
    const bool is_mixed = conversions.size() > 1;
    if (is_mixed) {
      depths.cells = convert_to_metres(sheet, depths, *units, conversions, options);
      sheet.notes.push_back(make_diagnostic(
          {"converted_depth_units", "\"{column}\" has mixed units, and was converted to m."},
          {{"column", depths.header}}));
    }
    Field named_field = make_field(depths.header, is_mixed ? "m" : conversions.begin()->first);
    depths.header = std::move(named_field.header);
    depths.unit = std::move(named_field.unit);
  }
}

}  // namespace thalweg::io
