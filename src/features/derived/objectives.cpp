#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/derived/ccme.hpp"
#include "features/derived/limit_rows.hpp"
#include "io/source.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::features {
namespace {

const table::Column* find_limit_column(const table::Table& table, const std::string& name,
                                       const std::string& unit) {
  const water::ParameterDescriptor descriptor = water::identify_parameter(name, unit);
  const auto is_same = [&](const table::Column& column) {
    return water::identify_parameter(column).is_same_as(descriptor);
  };
  if (std::ranges::count_if(table.columns, is_same) == 1)
    return &*std::ranges::find_if(table.columns, is_same);
  const table::Column* name_match =
      unit.empty() ? nullptr : table.find_column(fmt::format("{} ({})", name, unit));
  if (name_match == nullptr) name_match = table.find_column(name);
  // "Temperature, soil" has the alias "Temperature", but a water temperature limit does not apply
  // to it.
  const bool is_other_parameter =
      name_match != nullptr && descriptor.determinand != nullptr &&
      water::identify_parameter(*name_match).determinand != descriptor.determinand &&
      normalize_name(name_match->name) != normalize_name(name);
  return is_other_parameter ? nullptr : name_match;
}

// Limits on "Nitrate as N" and on "NO3" have different bases, though both may match one column.
std::string resolve_limit_unit(const table::Column& column, const std::string& name,
                               std::string unit) {
  const std::string basis = water::identify_parameter(name, unit).basis;
  if (basis.empty() || basis == water::identify_parameter(column).basis) return unit;
  if (unit.empty()) unit = column.unit.empty() ? "mg/L" : column.unit;
  return unit.substr(0, unit.find(" as ")) + " as " + basis;
}

water::Range parse_limit_range(const LimitRow& row, const table::Column& column) {
  try {
    return water::Range::parse(
        append_unit_if_absent(row.limit, resolve_limit_unit(column, row.parameter, row.unit)),
        column);
  } catch (const InputError& error) {
    throw_input_error("{}: {}", row.location, error.what());
  }
}

// A parameter's lower and upper bounds may be on separate rows.
void merge_range(water::Range& existing, water::Range additional, const LimitRow& row) {
  const auto are_compatible = [](double first, double second) {
    return first == second || std::isinf(first) || std::isinf(second);
  };
  const water::Range intersection{std::max(existing.lower, additional.lower),
                                  std::min(existing.upper, additional.upper)};
  if (!are_compatible(existing.lower, additional.lower) ||
      !are_compatible(existing.upper, additional.upper) ||
      intersection.lower >= intersection.upper) {
    throw_input_error(
        "{}: {} has two limits, {} and {}. Give each parameter one, in a file for --limits.",
        row.location, row.parameter, existing.to_string(), additional.to_string());
  }
  existing = intersection;
}

void add_objective(Objectives& objectives, const table::Table& table, const LimitRow& row) {
  const table::Column* column = find_limit_column(table, row.parameter, row.unit);
  if (column == nullptr || column->type != table::ColumnType::number) {
    if (!std::ranges::contains(objectives.missing_parameters, row.parameter))
      objectives.missing_parameters.push_back(row.parameter);
    return;
  }
  table.require_readable(*column);
  const water::Range range = parse_limit_range(row, *column);
  const auto existing = std::ranges::find(objectives.items, column, &Objective::column);
  if (existing != objectives.items.end()) return merge_range(existing->range, range, row);
  objectives.items.push_back(
      {column, range, FeatureEncoder::fit(*column, make_indices(table.row_count()))});
}

std::vector<LimitRow> load_limit_rows(std::span<const std::string> data_paths,
                                      const std::string& limits_path,
                                      const io::ReadOptions& read_options) {
  std::vector<LimitRow> rows;
  for (const std::string& path : limits_path.empty() ? data_paths : std::span(&limits_path, 1)) {
    const bool is_data_file = std::ranges::any_of(data_paths, [&](const std::string& file) {
      std::error_code ignored;
      return file == path || std::filesystem::equivalent(file, path, ignored);
    });
    if (is_data_file && !io::can_load_again(path)) continue;
    rows.append_range(
        read_limit_rows(path, is_data_file, is_data_file ? read_options.encoding : "auto"));
  }
  if (!std::ranges::all_of(
          rows, [](const std::string& limit) { return limit.empty(); }, &LimitRow::limit))
    return rows;
  throw_input_error(
      "{} --limits takes a table with the columns parameter, lower limit, upper limit and unit.",
      limits_path.empty() ? "ccme needs limits." : limits_path + " has no limits.");
}

void note_parameters_without_limits(std::span<const LimitRow> rows,
                                    std::vector<Diagnostic>& notes) {
  std::set<std::string> names;
  for (const LimitRow& row : rows) names.insert(row.parameter);
  for (const LimitRow& row : rows) {
    if (!row.limit.empty()) names.erase(row.parameter);
  }
  if (names.empty()) return;
  notes.push_back(make_diagnostic(
      {"parameters_without_limits", "Listed with no limit, and so no part of ccme: {parameters}."},
      {{"parameters", join(std::vector(names.begin(), names.end()))}}));
}

}  // namespace

Objectives::Objectives(const table::Table& table, std::span<const std::string> data_paths,
                       const IndexOptions& options, const io::ReadOptions& read_options) {
  const std::vector<LimitRow> rows = load_limit_rows(data_paths, options.limits, read_options);
  for (const LimitRow& row : rows) {
    if (!row.limit.empty()) add_objective(*this, table, row);
  }
  note_parameters_without_limits(rows, notes);
  if (items.empty() || (!missing_parameters.empty() && !options.reweight)) {
    constexpr DiagnosticKind missing_limit_parameters{
        "missing_limit_parameters",
        "{source} has no column of numbers for these limits: {parameters}. Name them as its "
        "columns are named{advice}."};
    throw_input_error(missing_limit_parameters,
                      {{"source", table.source},
                       {"parameters", join(missing_parameters)},
                       {"can_reweight", !items.empty()},
                       {"advice", items.empty() ? "" : ", or pass --reweight to do without"}});
  }
  const auto limits = map_to_vector(items, [](const Objective& objective) {
    return fmt::format("{} {}", objective.column->header, objective.range.to_string());
  });
  notes.push_back(make_diagnostic({"ccme_limits", "The limits of ccme: {limits}."},
                                  {{"limits", join(limits, "; ")}}));
  if (!missing_parameters.empty())
    notes.push_back(make_diagnostic({"ccme_reweighted", "ccme was computed without {parameters}."},
                                    {{"parameters", join(missing_parameters)}}));
}

}  // namespace thalweg::features
