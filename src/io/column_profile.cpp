#include "io/column_profile.hpp"

#include <array>

#include "base/parallel.hpp"
#include "table/unreadable.hpp"
#include "water/gross_errors.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::io {
namespace {

ColumnProfile compute_column_profile(const table::Table& table, const table::Column& column) {
  constexpr std::array type_names{"number", "category", "time", "text"};
  constexpr std::array role_names{"measurement", "coordinate", "time",     "station",
                                  "identifier",  "code",       "free text"};
  ColumnProfile profile{type_names[static_cast<int>(column.type)],
                        role_names[static_cast<int>(column.role)],
                        column.censored.size(),
                        missing_value,
                        missing_value,
                        {},
                        column.notes};
  for (const double value : column.values) {
    if (std::isnan(value)) continue;
    ++profile.filled_count;
    if (!(value >= profile.min_value)) profile.min_value = value;
    if (!(value <= profile.max_value)) profile.max_value = value;
  }
  const water::Determinand* determinand = water::identify_parameter(column).determinand;
  if (determinand && column.role == table::ColumnRole::measurement &&
      column.type == table::ColumnType::number)
    profile.parameter = determinand->symbol;
  if (!column.unreadable.empty())
    profile.warnings.push_back(table::describe_unreadable_column(table, column));
  return profile;
}

}  // namespace

std::vector<ColumnProfile> compute_column_profiles(const table::Table& table) {
  std::vector<ColumnProfile> profiles(table.columns.size());
  parallel_for_isolated(profiles.size(), [&](std::size_t i) {
    profiles[i] = compute_column_profile(table, table.columns[i]);
  });
  for (const water::GrossError& error : water::find_gross_errors(table)) {
    profiles[error.column - table.columns.data()].warnings.push_back(
        make_diagnostic({"suspected_gross_error",
                         "{description}, and nothing else in that sample is unusual. Check for a "
                         "typing or unit error."},
                        {{"description", water::describe_gross_error(table, error)}}));
  }
  return profiles;
}

}  // namespace thalweg::io
