#include "features/derived/derive.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/derived/user_formula.hpp"
#include "features/derived/weighted_index.hpp"
#include "water/header_parser.hpp"

namespace thalweg::features {
namespace {

const std::vector<std::string> builtin_column_names{
    "K1", "oxygen_saturation", "oxygen_percent", "oxygen_deficit", "season", "iqa", "geometric5"};

table::Column make_season_column(FormulaBuilder& builder) {
  const table::Column* time = builder.table().find_time_column();
  if (time == nullptr)
    throw_input_error("{} has no times, which season needs.", builder.table().source);
  return builder.build_column("season", fmt::format("season({})", builder.add_variable(*time)),
                              true);
}

table::Column make_builtin_column(const std::string& name, FormulaBuilder& builder,
                                  const IndexOptions& options) {
  if (name == "season") return make_season_column(builder);
  if (std::ranges::contains(index_names, name))
    return builder.build_column(name, WeightedIndex(name, builder, options.reweight).formula);
  if (name == "K1") {
    return builder.build_column(
        "K1 (1/d)",
        fmt::format("deoxygenation_rate({})", builder.require_variable({"Tw", "°C"}, name)));
  }
  const std::string saturation = builder.build_saturation(name);
  if (name == "oxygen_saturation") return builder.build_column(name + " (mg/L)", saturation);
  const std::string oxygen = builder.require_variable({"DO", "mg/L"}, name);
  return name == "oxygen_percent"
             ? builder.build_column(name + " (%)", fmt::format("100*{}/{}", oxygen, saturation))
             : builder.build_column(name + " (mg/L)", fmt::format("{}-{}", saturation, oxygen));
}

table::Column make_formula_column(std::string_view header, std::string_view expression,
                                  FormulaBuilder& builder) {
  if (header.empty()) throw_input_error("--derive: \"={}\" needs a name before its =.", expression);
  try {
    table::Column column = builder.build_column(header, translate_formula(expression, builder));
    column.notes.push_back(
        make_diagnostic({"derived_column", "{column} was computed as {expression}."},
                        {{"column", column.name}, {"expression", expression}}));
    return column;
  } catch (const std::invalid_argument& error) {
    throw_input_error("--derive: \"{}\" cannot be computed: {}.", expression, error.what());
  }
}

void append_derived_column(table::Table& table, table::Column column) {
  if (std::ranges::count(
          table.columns, normalize_name(column.name),
          [](const table::Column& existing) { return normalize_name(existing.name); }) > 0) {
    throw_input_error(
        "--derive: there is already a column \"{}\". Use that one, or derive it under another "
        "name.",
        column.name);
  }
  const std::size_t undefined_count =
      std::ranges::count_if(make_indices(table.row_count()), [&](RowIndex row) {
        return std::isnan(column.values[row]) &&
               std::ranges::none_of(column.sources, [&](const table::Column& source) {
                 return source.get_measurement(row).is_missing();
               });
      });
  if (undefined_count > 0) {
    column.notes.push_back(
        make_diagnostic({"undefined_derived_values",
                         "{column} has no finite value in {rows} whose sources are all there."},
                        {{"column", column.name}, {"rows", format_count(undefined_count, "row")}}));
  }
  table.columns.push_back(std::move(column));
}

}  // namespace

void add_derived_columns(table::Table& table, std::span<const std::string> definitions,
                         const IndexOptions& options) {
  for (const std::string_view definition : definitions) {
    if (const std::size_t equals_index = definition.find('=');
        equals_index != std::string_view::npos) {
      FormulaBuilder builder(table, options);
      append_derived_column(
          table, make_formula_column(trim(definition.substr(0, equals_index)),
                                     trim(definition.substr(equals_index + 1)), builder));
      continue;
    }
    for (const std::string& name : split(definition, ',')) {
      const auto builtin_name =
          std::ranges::find(builtin_column_names, normalize_name(name), normalize_name);
      if (builtin_name == builtin_column_names.end()) {
        throw_input_error("--derive: there is no \"{}\". {} Your own is NAME=ARITHMETIC.", name,
                          format_suggestion(name, builtin_column_names));
      }
      FormulaBuilder builder(table, options);
      append_derived_column(table, make_builtin_column(*builtin_name, builder, options));
    }
  }
}

}  // namespace thalweg::features
