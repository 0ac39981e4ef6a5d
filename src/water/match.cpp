#include "water/match.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "water/conversion.hpp"
#include "water/header_parser.hpp"
#include "water/unit.hpp"

namespace thalweg::water {
namespace {

struct ColumnQuery {
  std::string_view header, unit;
  std::string stem;  // Normalized by `normalize_name`.
  ParameterDescriptor descriptor;
};

// If `query` or `column` states no unit, the parameter's default unit is assumed.
std::optional<UnitConversion> find_query_conversion(const ColumnQuery& query,
                                                    const table::Column& column) {
  ParameterDescriptor from = identify_parameter(column), to = query.descriptor;
  const bool has_compatible_unit =
      normalize_name(column.unit) == normalize_name(query.unit) || column.unit.empty();
  if (column.unit.empty()) from.unit = parse_unit(get_default_unit(from));
  if (query.unit.empty()) to.unit = parse_unit(get_default_unit(to));
  if (column.unit.empty() && normalize_name(column.name) == query.stem) from.basis = to.basis;
  if (!from.unit && has_compatible_unit)
    return from.basis == to.basis ? std::optional(UnitConversion{}) : std::nullopt;
  const std::optional<UnitConversion> conversion = find_unit_conversion(from, to);
  // A unitless "Temp" for a model in °F could be in either °C or °F.
  const bool is_ambiguous = column.unit.empty() && conversion && to.unit->scale != from.unit->scale;
  return is_ambiguous ? std::nullopt : conversion;
}

// Returns 0 if `column` does not match `query`, and a higher score for a more certain match.
int score_column_match(const table::Column& column, const ColumnQuery& query) {
  if (column.header == query.header) return 10;
  if (normalize_name(column.header) == normalize_name(query.header)) return 9;
  const bool has_name = normalize_name(parse_header(column.name).stem) == query.stem;
  const bool is_measured =
      column.role == table::ColumnRole::measurement || column.role == table::ColumnRole::coordinate;
  if (!has_name && !(is_measured && identify_parameter(column).is_same_as(query.descriptor)))
    return 0;
  const std::optional<UnitConversion> conversion = find_query_conversion(query, column);
  return 1 + (conversion ? 4 : 0) + (has_name ? 2 : 0) + (conversion && conversion->is_identity());
}

const table::Column* find_best_column(const table::Table& table, const ColumnQuery& query) {
  // Fast path: an exact header match avoids identifying every column for each feature, which would
  // dominate a single-row request.
  if (std::ranges::count(table.columns, query.header, &table::Column::header) == 1)
    return &*std::ranges::find(table.columns, query.header, &table::Column::header);
  const auto scores = map_to_vector(table.columns, [&](const table::Column& column) {
    return score_column_match(column, query);
  });
  const auto best = std::ranges::max_element(scores);
  if (best == scores.end() || *best == 0) return nullptr;
  const table::Column& best_column = table.columns[best - scores.begin()];
  if (const auto tied_score = std::find(best + 1, scores.end(), *best);
      tied_score != scores.end()) {
    throw_input_error(
        "{0}: the model's \"{1}\" could be the column \"{2}\" or \"{3}\". Rename one \"{1}\".",
        table.source, query.header, best_column.header,
        table.columns[tied_score - scores.begin()].header);
  }
  return &best_column;
}

Diagnostic make_match_note(const table::Column& column, const ColumnQuery& query,
                           const UnitConversion& conversion) {
  constexpr DiagnosticKind matched{"matched_input",
                                   "\"{column}\" was taken as the model's \"{input}\""};
  constexpr DiagnosticKind converted{"converted_input",
                                     "\"{column}\" was converted to the model's \"{input}\""};
  Diagnostic note = make_diagnostic(conversion.is_identity() ? matched : converted,
                                    {{"column", column.header}, {"input", query.header}});
  if (query.unit.empty() && !column.unit.empty()) {
    note.message_template += ", which states no unit and is taken to be in {unit}";
    note.arguments["unit"] = get_default_unit(query.descriptor);
  }
  note.message_template += '.';
  return note;
}

}  // namespace

std::optional<table::Column> match_column(const table::Table& table, std::string_view header,
                                          std::string_view name, std::string_view unit) {
  const ColumnQuery query{header, unit, normalize_name(parse_header(name).stem),
                          identify_parameter(name, unit)};
  const table::Column* best_column = find_best_column(table, query);
  if (best_column == nullptr) return {};
  table::Column column = *best_column;
  column.notes.clear();
  const bool is_verbatim = normalize_name(column.header) == normalize_name(header) &&
                           normalize_name(column.unit) == normalize_name(unit);
  if (is_verbatim || column.type != table::ColumnType::number) return column;

  const std::optional<UnitConversion> conversion = find_query_conversion(query, column);
  if (!conversion) {
    throw_input_error(
        "{0}, column \"{1}\": its unit cannot be converted to that of the model's \"{2}\". State "
        "the unit in full, or rename the column \"{2}\" if the two are the same.",
        table.source, column.header, header);
  }
  column.notes.push_back(make_match_note(column, query, *conversion));
  conversion->apply_to(column);
  column.unit = unit;
  return column;
}

void propagate_last_unit(std::span<std::string> thresholds) {
  for (std::size_t i = thresholds.size(); i-- > 1;) {
    const std::size_t unit_begin = thresholds[i].find_first_not_of("0123456789.+-eE");
    if (parse_number(thresholds[i - 1]) && unit_begin != std::string::npos)
      thresholds[i - 1] += thresholds[i].substr(unit_begin);
  }
}

double parse_threshold(std::string_view text, const table::Column& column) {
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || !std::isfinite(value)) {
    throw_input_error("\"{}\" is not a threshold for \"{}\". Give a number, as in 10 or 10ug/L.",
                      text, column.header);
  }
  const std::string_view unit = trim({end, text.end()});
  if (unit.empty() || normalize_name(unit) == normalize_name(column.unit)) return value;
  ParameterDescriptor from = identify_parameter(column.name, unit), to = identify_parameter(column);
  if (from.basis.empty()) from.basis = to.basis;
  if (column.unit.empty()) to.unit = parse_unit(get_default_unit(to));
  if (const auto conversion = find_unit_conversion(from, to)) return (*conversion)(value);
  throw_input_error(
      "\"{}\" cannot be converted to the unit of \"{}\". Give a number in the column's own unit.",
      text, column.header);
}

}  // namespace thalweg::water
