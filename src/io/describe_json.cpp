#include <nlohmann/json.hpp>

#include "base/sequence.hpp"
#include "io/column_profile.hpp"
#include "io/describe.hpp"
#include "logging/diagnostic_json.hpp"
#include "table/time.hpp"

namespace thalweg::io {
namespace {

using Json = nlohmann::ordered_json;

Json time_to_json(double time) {
  return std::isnan(time) ? Json() : Json(table::format_time(time));
}

Json diagnostics_to_json(std::span<const Diagnostic> diagnostics) {
  return map_to_vector(diagnostics, [](const Diagnostic& diagnostic) {
    return Json(logging::diagnostic_to_json(diagnostic));
  });
}

// NaN is written as null.
Json column_to_json(const table::Column& column, const ColumnProfile& profile) {
  const bool is_number = column.type == table::ColumnType::number;
  return {{"name", column.name},
          {"header", column.header},
          {"unit", column.unit},
          {"kind", profile.kind},
          {"role", profile.role},
          {"parameter", profile.parameter},
          {"censored", column.raw_stats.censored_count},
          {"mean", is_number ? column.raw_stats.mean() : missing_value},
          {"filled", profile.filled_count},
          {"unreadable", column.unreadable.size()},
          {"minimum", is_number ? profile.min_value : missing_value},
          {"maximum", is_number ? profile.max_value : missing_value},
          {"doubts", map_to_vector(profile.warnings, format_message)},
          {"diagnostics", diagnostics_to_json(profile.warnings)}};
}

}  // namespace

std::string describe_as_json(const table::Table& table) {
  const std::vector<ColumnProfile> profiles = compute_column_profiles(table);
  const ColumnProfile* time_profile =
      table.find_time_column() ? &profiles[table.find_time_column() - table.columns.data()]
                               : nullptr;
  Json columns = Json::array();
  for (std::size_t i = 0; i < profiles.size(); ++i)
    columns.push_back(column_to_json(table.columns[i], profiles[i]));
  const Json document{
      {"source", table.source},
      {"rows", table.row_count()},
      {"first_time", time_to_json(time_profile ? time_profile->min_value : missing_value)},
      {"last_time", time_to_json(time_profile ? time_profile->max_value : missing_value)},
      {"columns", columns},
      {"notes", map_to_vector(table.notes, format_message)},
      {"diagnostics", diagnostics_to_json(table.notes)}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace thalweg::io
