#include "monitor/source_column.hpp"

#include <array>

#include "io/cell_grid.hpp"
#include "io/columns/column_parser.hpp"
#include "io/columns/missing_codes.hpp"
#include "water/conversion.hpp"
#include "water/match.hpp"
#include "water/range_check.hpp"

namespace thalweg::monitor {

SourceColumn::SourceColumn(std::size_t field, const table::Column& source,
                           const features::FeatureEncoder& expected)
    : field_(field), source_(source), expected_(expected) {
  if (expected.is_category) return;
  table::Column probe = source;
  probe.values = {1, 2};
  needs_conversion_ = convert_unit(probe).values != probe.values;
  is_training_range_valid_ =
      is_in_physical_range(expected.min_value) && is_in_physical_range(expected.max_value);
  checks_range_ = is_training_range_valid_ || needs_conversion_;
}

table::Column SourceColumn::convert_unit(table::Column column) const {
  return *water::match_column({.columns = {std::move(column)}}, expected_.header, expected_.name,
                              expected_.unit);
}

bool SourceColumn::is_in_physical_range(double value) const {
  if (!checks_range_ ||
      (is_training_range_valid_ && value >= expected_.min_value && value <= expected_.max_value))
    return true;
  table::Column single_value_column = source_;
  single_value_column.values = {value};
  return !water::mask_out_of_range_values(single_value_column, std::array<std::uint32_t, 1>{});
}

std::optional<Measurement> SourceColumn::parse_measurement(std::string_view cell,
                                                           const io::CellParser& parser) const {
  const std::optional<io::ParsedResult> reported = parser.parse(cell);
  if (!reported || std::abs(reported->measurement.low) > features::max_feature_magnitude) return {};
  const Measurement result = reported->measurement;
  if (result.is_missing()) return result;
  // A code outside the physical range is left for `read`, which reports it as a ParseError.
  if (result.is_detected() && source_.role == table::ColumnRole::measurement &&
      (needs_conversion_
           ? io::is_missing_code(result.low, source_)
           : io::is_missing_code(result.low, source_, expected_.min_value, expected_.max_value)) &&
      is_in_physical_range(result.low))
    return Measurement{};
  if (reported->unit.empty()) return result;
  const std::string& unit = source_.unit.empty() ? expected_.unit : source_.unit;
  const auto conversion = water::find_unit_conversion(
      reported->unit,
      unit.empty() ? water::get_default_unit(water::identify_parameter(source_)) : unit,
      source_.name);
  return conversion ? std::optional((*conversion)(result)) : std::nullopt;
}

table::Column SourceColumn::parse_numbers(const RawRows& rows, const ParseOptions& parse_options,
                                          std::vector<ParseError>& errors) const {
  const io::CellParser parser(parse_options.number_format, parse_options.options.missing);
  table::Column column = source_;
  for (RowIndex row = 0; row < rows.cells.size(); ++row) {
    const std::string_view cell = io::trim_cell(rows.cells[row][field_]);
    const std::optional<Measurement> result = parse_measurement(cell, parser);
    const bool is_valid = result && (!result->is_detected() || is_in_physical_range(result->low));
    if (!is_valid) errors.push_back({row, expected_.name, std::string(cell), result.has_value()});
    column.push_back(is_valid ? *result : Measurement{});
  }
  return column;
}

table::Column SourceColumn::read(const RawRows& rows, const ParseOptions& parse_options,
                                 std::vector<ParseError>& errors) const {
  table::Column column = expected_.is_category
                             ? parse_labels(rows, field_, source_, parse_options.options)
                             : parse_numbers(rows, parse_options, errors);
  if (needs_conversion_) column = convert_unit(std::move(column));
  // The model's own header gives an immediate match. With no name and the role `code`, the column
  // is not looked up in the catalogue for each other input, which would cost more than a
  // prediction.
  return {.header = expected_.header,
          .unit = expected_.unit,
          .type = column.type,
          .role = source_.role == table::ColumnRole::station ? table::ColumnRole::station
                                                             : table::ColumnRole::code,
          .values = std::move(column.values),
          .labels = std::move(column.labels),
          .censored = std::move(column.censored)};
}

io::StringColumn gather_field_cells(const RawRows& rows, std::size_t field) {
  io::StringColumn cells;
  for (RowIndex row = 0; row < rows.cells.size(); ++row)
    cells.set_cell(row, io::trim_cell(rows.cells[row][field]));
  return cells;
}

table::Column parse_labels(const RawRows& rows, std::size_t field, table::Column header_column,
                           const io::ReadOptions& options) {
  io::ParseDiagnostics diagnostics;
  io::ColumnParser{options, "", rows.line_numbers}.parse_labels(gather_field_cells(rows, field),
                                                                header_column, diagnostics);
  return header_column;
}

}  // namespace thalweg::monitor
