#include "features/derived/formula_builder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/preprocess/formula.hpp"
#include "water/conversion.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::features {
namespace {

const table::Column* find_altitude_column(const table::Table& table) {
  static const water::KeywordSet names("altitude, elevation, altitud, elevación, Höhe, 고도, 海拔");
  const auto match = std::ranges::find_if(table.columns, [](const table::Column& column) {
    return column.type == table::ColumnType::number &&
           names.matches(water::parse_header(column.name).stem);
  });
  return match == table.columns.end() ? nullptr : &*match;
}

const table::Column* find_override_column(const table::Table& table,
                                          std::span<const std::string> overrides,
                                          const water::Determinand* requested) {
  const table::Column* override_column = nullptr;
  for (const std::string& assignment : overrides) {
    const std::size_t equals_index = assignment.find('=');
    const water::Determinand* parameter =
        water::identify_parameter(assignment.substr(0, equals_index), "").determinand;
    if (equals_index == std::string::npos || parameter == nullptr)
      throw_input_error("--use: \"{}\" is not PARAMETER=COLUMN, such as BOD=DBO-S.", assignment);
    const table::Column& column = table.get_column(assignment.substr(equals_index + 1));
    if (parameter == requested) override_column = &column;
  }
  return override_column;
}

}  // namespace

std::string FormulaBuilder::add_variable(const table::Column& column) {
  table_.require_readable(column);
  if (column.type != table::ColumnType::number && column.type != table::ColumnType::time)
    throw_input_error("\"{}\" holds names, so a formula cannot use it. Choose another.",
                      column.header);
  if (column.formula.empty()) {
    const auto existing = std::ranges::find(sources_, column.header, &table::Column::header);
    const std::size_t variable_index = existing - sources_.begin();
    if (existing == sources_.end()) sources_.push_back(&column);
    return fmt::format("x{}", variable_index);
  }
  std::string text = "(";
  for (const char* cursor = column.formula.c_str(); *cursor != '\0';) {
    char* end = nullptr;
    const bool is_variable = cursor[0] == 'x' && std::isdigit(cursor[1]) != 0;
    text += is_variable ? add_variable(column.sources[std::strtoul(cursor + 1, &end, 10)])
                        : std::string(1, *cursor);
    cursor = is_variable ? end : cursor + 1;
  }
  return text + ")";
}

// A column with an unqualified parameter name is preferred to one that states a location or
// fraction.
const table::Column* FormulaBuilder::find_quantity_column(Quantity quantity) const {
  const water::Determinand* requested =
      &water::get_catalogue().determinands.at(std::string(quantity.symbol));
  if (const table::Column* override_column = find_override_column(table_, options_.use, requested))
    return override_column;
  std::vector<std::pair<std::pair<bool, int>, const table::Column*>> candidates;
  for (const table::Column& column : table_.columns) {
    const water::ParameterDescriptor descriptor = water::identify_parameter(column);
    if (descriptor.determinand != requested || !descriptor.get_specificity() ||
        column.type != table::ColumnType::number || column.role != table::ColumnRole::measurement ||
        !column.formula.empty() || (descriptor.is_dissolved && !requested->is_solute))
      continue;
    const bool has_other_dimension =
        descriptor.unit && !quantity.unit.empty() &&
        descriptor.unit->dimension != water::parse_unit(quantity.unit)->dimension;
    candidates.emplace_back(std::pair(has_other_dimension, *descriptor.get_specificity()), &column);
  }
  std::ranges::sort(candidates);
  if (candidates.size() > 1 && candidates[0].first == candidates[1].first) {
    constexpr DiagnosticKind ambiguous_parameter{
        "ambiguous_parameter",
        "{source}: {parameter} could be \"{first_column}\" or \"{second_column}\". Say which: "
        "--use \"{parameter}={first_column}\"."};
    throw_input_error(ambiguous_parameter, {{"source", table_.source},
                                            {"parameter", quantity.symbol},
                                            {"first_column", candidates[0].second->header},
                                            {"second_column", candidates[1].second->header}});
  }
  return candidates.empty() ? nullptr : candidates[0].second;
}

std::string FormulaBuilder::add_converted_variable(const table::Column& column, Quantity quantity) {
  if (quantity.unit.empty()) return add_variable(column);
  const water::ParameterDescriptor to = water::identify_parameter(quantity.symbol, quantity.unit);
  water::ParameterDescriptor from = water::identify_parameter(column);
  // --use may name any column, so the column's name or unit must state any basis that affects the
  // conversion.
  from.determinand = from.partial_match = to.determinand;
  if (from.basis.empty() && to.determinand != nullptr) from.basis = to.determinand->default_basis;
  if (column.unit.empty()) {
    const std::string_view unit_without_basis = quantity.unit.substr(0, quantity.unit.find(" as "));
    from.unit = water::parse_unit(unit_without_basis);
    add_note(make_diagnostic(
        {"formula_unit_assumed", "\"{column}\" states no unit, and was taken to be in {unit}."},
        {{"column", column.header}, {"unit", unit_without_basis}}));
  }
  const std::optional<water::UnitConversion> conversion = water::find_unit_conversion(from, to);
  if (!conversion) {
    throw_input_error(
        "{}, column \"{}\" cannot be converted to {}. State its unit in full in its header, as "
        "in \"{} ({})\".",
        table_.source, column.header, quantity.unit, quantity.symbol, quantity.unit);
  }
  if (conversion->is_identity()) return add_variable(column);
  add_note(make_diagnostic({"formula_unit_converted", "\"{column}\" was converted to {unit}."},
                           {{"column", column.header}, {"unit", quantity.unit}}));
  return fmt::format("(({}-({}))*{}+({}))", add_variable(column), conversion->source_offset,
                     conversion->factor, conversion->target_offset);
}

std::optional<std::string> FormulaBuilder::find_variable(Quantity quantity) {
  const table::Column* column = find_quantity_column(quantity);
  return column != nullptr ? std::optional(add_converted_variable(*column, quantity))
                           : std::nullopt;
}

std::string FormulaBuilder::require_variable(Quantity quantity, std::string_view purpose) {
  if (const std::optional<std::string> expression = find_variable(quantity)) return *expression;
  throw_input_error(
      "{0} has no column of {1}, which {2} needs. If it has another name: --use {1}=COLUMN.",
      table_.source, quantity.symbol, purpose);
}

std::string FormulaBuilder::build_saturation_argument(const std::string& option_value,
                                                      const table::Column* column,
                                                      Quantity quantity, ValueBounds bounds) {
  double number = 0;
  if (parse_number(option_value)) {
    Option{.field = &number, .bounds = bounds}.set(option_value,
                                                   fmt::format("--{}", quantity.symbol));
  } else if (normalize_name(option_value) != "auto") {
    column = &table_.get_column(option_value);
  }
  if (column == nullptr || parse_number(option_value)) {
    add_note(make_diagnostic(
        {"saturation_constant",
         "Oxygen saturation is for {quantity} {value} {unit}; --{quantity} gives another."},
        {{"quantity", quantity.symbol}, {"value", number}, {"unit", quantity.unit}}));
    return fmt::format("({})", number);
  }
  add_note(make_diagnostic(
      {"saturation_column",
       "Oxygen saturation takes its {quantity} from \"{column}\", and 0 where that is empty."},
      {{"quantity", quantity.symbol}, {"column", column->header}}));
  return fmt::format("first_known({},0)", add_converted_variable(*column, quantity));
}

std::string FormulaBuilder::build_saturation(std::string_view purpose) {
  constexpr Quantity salinity_quantity{"salinity", "ppt"};
  const std::string temperature = require_variable({"Tw", "°C"}, purpose);
  const table::Column* salinity_column = normalize_name(options_.salinity) == "auto"
                                             ? find_quantity_column(salinity_quantity)
                                             : nullptr;
  const std::string salinity = build_saturation_argument(options_.salinity, salinity_column,
                                                         salinity_quantity, between(0, 60));
  return fmt::format("oxygen_saturation({},{},{})", temperature, salinity,
                     build_saturation_argument(options_.altitude, find_altitude_column(table_),
                                               {"altitude", "m"}, between(-500, 7000)));
}

std::optional<std::string> FormulaBuilder::build_percent_saturation() {
  constexpr Quantity oxygen{"DO", "mg/L"};
  std::optional<std::string> reported = find_variable({"DO saturation", "%"});
  if (find_quantity_column(oxygen) == nullptr || find_quantity_column({"Tw", "°C"}) == nullptr)
    return reported;
  const std::string concentration = require_variable(oxygen, "");
  const std::string computed = fmt::format("(100*{}/{})", concentration, build_saturation(""));
  return reported ? fmt::format("first_known({},{})", *reported, computed) : computed;
}

void FormulaBuilder::add_note(Diagnostic note) {
  if (!std::ranges::contains(notes_, note)) notes_.push_back(std::move(note));
}

table::Column FormulaBuilder::build_column(std::string_view header, std::string formula,
                                           bool is_category) const {
  const water::HeaderParts header_parts = water::parse_header(header);
  table::Column column{
      .header = std::string(header),
      .name = header_parts.name,
      .unit = header_parts.unit,
      .notes = notes_,
      .formula = std::move(formula),
      .sources = map_to_vector(sources_, [](const table::Column* source) { return *source; })};
  const std::vector<RowIndex> rows = make_indices(table_.row_count());
  compute_derived_column(column, {.is_category = is_category,
                                  .formula = column.formula,
                                  .sources = FeatureEncoder::fit_sources(column, rows)});
  return column;
}

}  // namespace thalweg::features
