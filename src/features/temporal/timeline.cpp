#include "features/temporal/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/names/label.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/temporal/duration.hpp"
#include "io/read.hpp"
#include "table/groups.hpp"
#include "table/time_zone.hpp"

namespace thalweg::features {
namespace {

using Columns = std::vector<const table::Column*>;

// Returns times in whole seconds, converted to `utc_offset` if `table` states its UTC offsets.
std::vector<double> get_rounded_times(const table::Table& table, std::optional<double> utc_offset) {
  const table::Column* time_column = table.find_time_column();
  if (time_column == nullptr) {
    throw_input_error(
        "{} has no times, which a join, lags, windows and forecasts go by. Add a column of dates; "
        "thalweg inspect shows how each was read.",
        table.source);
  }
  table.require_readable(*time_column);
  return map_to_vector(table::get_times_at_offset(table, utc_offset),
                       [](double seconds) { return std::round(seconds); });
}

// Returns the columns of `table` named in `headers` or, if there are none, the columns whose role
// is station.
Columns find_station_columns(const table::Table& table, std::span<const std::string> headers) {
  Columns columns =
      map_to_vector(headers, [&](const std::string& name) { return table.find_column(name); });
  std::erase(columns, nullptr);
  if (!columns.empty()) return columns;
  for (const table::Column& column : table.columns) {
    if (column.role == table::ColumnRole::station) columns.push_back(&column);
  }
  return columns;
}

// Returns, for each of `sample_groups`, the index of the matching group in `joined_groups`, or the
// number of joined groups if there is no match.
std::vector<std::uint32_t> match_groups(const table::RowGroups& sample_groups,
                                        const table::RowGroups& joined_groups) {
  std::map<std::string, std::uint32_t> joined_indices;
  for (const std::string& name : joined_groups.names)
    joined_indices.emplace(normalize_label(name), joined_indices.size());
  return map_to_vector(sample_groups.names, [&](const std::string& name) -> std::uint32_t {
    const auto entry = joined_indices.find(normalize_label(name));
    return entry == joined_indices.end() ? joined_indices.size() : entry->second;
  });
}

}  // namespace

Timeline Timeline::from_table(const table::Table& table,
                              std::span<const std::string> station_headers,
                              std::span<const RowIndex> file_starts) {
  const table::RowGroups groups(table.row_count(), find_station_columns(table, station_headers));
  return {get_rounded_times(table, table::get_first_utc_offset(table)),
          map_to_vector(make_indices(table.row_count()), [&](RowIndex row) -> std::uint32_t {
            const std::size_t file_index =
                std::ranges::upper_bound(file_starts, row) - file_starts.begin();
            return groups.group_indices[row] + file_index * groups.names.size();
          })};
}

bool Timeline::has_only_dates() const {
  return std::ranges::none_of(
      times, [](double time) { return std::abs(std::fmod(time, one_day_in_seconds)) > 0; });
}

void Timeline::shift(double seconds) {
  for (double& time : times) time += seconds;
}

AsOfJoin::AsOfJoin(const table::Table& sample_table, const table::Table& joined_table,
                   std::span<const std::string> station_headers, const JoinRule* stored_rule) {
  // If only one table states UTC offsets, neither table's times are converted.
  const std::optional<double> utc_offset = table::get_first_utc_offset(joined_table)
                                               ? table::get_first_utc_offset(sample_table)
                                               : std::nullopt;
  sample_timeline.times = get_rounded_times(sample_table, utc_offset);
  joined_timeline.times = get_rounded_times(joined_table, utc_offset);
  const Columns joined_columns = find_station_columns(joined_table, station_headers);
  const auto shared_headers =
      filter_to_vector(std::vector(station_headers.begin(), station_headers.end()),
                       [&](const std::string& name) { return joined_table.find_column(name); });
  const Columns sample_columns =
      find_station_columns(sample_table, shared_headers.empty() ? station_headers : shared_headers);
  const table::RowGroups sample_groups(sample_table.row_count(), sample_columns),
      joined_groups(joined_table.row_count(), joined_columns);
  const std::vector<std::uint32_t> joined_indices = match_groups(sample_groups, joined_groups);
  const bool has_shared_station =
      std::ranges::count(joined_indices, joined_groups.names.size()) < std::ssize(joined_indices);

  rule = stored_rule != nullptr
             ? *stored_rule
             : JoinRule{has_shared_station,
                        joined_timeline.has_only_dates() && !sample_timeline.has_only_dates()};
  rule.is_by_station =
      !sample_columns.empty() && !joined_columns.empty() &&
      (rule.is_by_station || (has_shared_station && joined_groups.names.size() > 1));
  if (!rule.is_by_station && joined_groups.names.size() > 1) {
    throw_input_error(
        "{} has {}, such as \"{}\", and no sample in {} names one of them. Name the stations alike "
        "in both files, or join the record of one.",
        joined_table.source, format_count(joined_groups.names.size(), "station"),
        joined_groups.names.back(), sample_table.source);
  }
  joined_timeline.stations = joined_groups.group_indices;
  sample_timeline.stations = rule.is_by_station
                                 ? gather(joined_indices, sample_groups.group_indices)
                                 : std::vector<std::uint32_t>(sample_table.row_count());
  if (rule.waits_for_end_of_day && joined_timeline.has_only_dates())
    joined_timeline.shift(one_day_in_seconds);
}

table::Table read_joined_table(const std::string& path, io::ReadOptions options) {
  return io::read_table({&path, 1}, {.dialect = std::move(options.dialect),
                                     .qualifiers = std::move(options.qualifiers),
                                     .date_order = std::move(options.date_order),
                                     .time_zone = std::move(options.time_zone),
                                     .decimal = std::move(options.decimal),
                                     .missing = std::move(options.missing),
                                     .skip_unreadable = options.skip_unreadable,
                                     .duplicates = std::move(options.duplicates),
                                     .encoding = std::move(options.encoding)});
}

}  // namespace thalweg::features
