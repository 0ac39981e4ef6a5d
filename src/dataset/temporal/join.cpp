// TemporalFeatureBuilder: as-of joins with other files.
#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "dataset/temporal/temporal_features.hpp"
#include "features/temporal/duration.hpp"
#include "inference/note_prefix.hpp"
#include "platform/files.hpp"
#include "stats/statistics.hpp"
#include "table/time.hpp"

namespace thalweg::dataset {
namespace {

std::string format_time_range(const features::Timeline& timeline) {
  const std::vector<double> times = stats::drop_missing(timeline.times);
  if (times.empty()) return "no time";
  const auto [first, last] = std::ranges::minmax(times);
  return fmt::format("{} to {}", table::format_time_compact(first),
                     table::format_time_compact(last));
}

std::string describe_date_matching(const features::AsOfJoin& as_of_join) {
  if (as_of_join.rule.waits_for_end_of_day)
    return " It has only dates, so each day’s values count from the end of that day.";
  if (!as_of_join.sample_timeline.has_only_dates()) return {};
  return as_of_join.joined_timeline.has_only_dates()
             ? " Both have only dates, so a sample takes its own day’s values, though some may be "
               "from later in that day."
             : " The samples have only dates, so each counts as taken at the start of its day. "
               "Their times of day would pair them more closely.";
}

std::string format_duration_range(std::span<const double> durations) {
  const auto [shortest, longest] = std::ranges::minmax(durations);
  return features::format_duration(shortest) +
         (longest > shortest ? " to " + features::format_duration(longest) : "");
}

}  // namespace

void TemporalFeatureBuilder::join_tables(std::vector<std::string> station_headers,
                                         std::size_t input_row_count,
                                         const io::ReadOptions& read_options) {
  spec_.station_headers = std::move(station_headers);
  if (const table::Column* time = table_.find_time_column())
    median_time_ = stats::compute_sample_quantile(
        stats::drop_missing(std::span(time->values).first(input_row_count)), 0.5);
  for (const std::string& path : options_.join) join_table(path, read_options);
}

void TemporalFeatureBuilder::join_table(const std::string& path,
                                        const io::ReadOptions& read_options) {
  table::Table file_table = features::read_joined_table(path, read_options);
  features::AsOfJoin new_join(table_, file_table, spec_.station_headers);
  const auto& [joined_table, as_of_join] =
      joined_tables_.emplace_back(JoinedTable{std::move(file_table), std::move(new_join)});
  spec_.joins.push_back(as_of_join.rule);
  table_.checksum = platform::compute_checksum(table_.checksum + joined_table.checksum);
  std::vector<bool> is_matched(table_.row_count());
  std::vector<double> tolerances;
  for (const table::Column& column : joined_table.columns) {
    if (column.role != table::ColumnRole::measurement || column.type == table::ColumnType::time ||
        column.type == table::ColumnType::text ||
        std::ranges::contains(spec_.station_headers, column.header))
      continue;
    const bool is_category = column.type == table::ColumnType::category;
    const features::Series series(column, as_of_join.joined_timeline, is_category);
    const std::string name = make_joined_name(column, path);
    const features::LagFeatureSpec& lag_spec =
        spec_.lag_features.emplace_back(features::LagFeatureSpec{
            .header = name == column.name ? column.header : make_header(name, column),
            .source = {column.header, column.name, column.unit, is_category, joined_tables_.size(),
                       name != column.name},
            .tolerance = get_tolerance(series.compute_median_interval(median_time_))});
    table::Column joined =
        features::compute_lag_feature(lag_spec, column, series, as_of_join.sample_timeline);
    if (name == column.name) joined.aliases = column.aliases;
    joined.name = name;
    joined.notes = column.notes;
    for (RowIndex row = 0; row < table_.row_count(); ++row)
      is_matched[row] = is_matched[row] || !joined.get_measurement(row).is_missing();
    tolerances.push_back(lag_spec.tolerance);
    add_column(std::move(joined), {table_.columns.size(), 0});
  }
  add_join_note(get_file_name(path), tolerances, std::ranges::count(is_matched, true));
}

void TemporalFeatureBuilder::add_join_note(const std::string& name,
                                           std::span<const double> tolerances,
                                           std::size_t matched_row_count) {
  const auto& [joined_table, as_of_join] = joined_tables_.back();
  if (tolerances.empty())
    throw_input_error("{} has no measurements to join. Leave it out.", joined_table.source);
  if (matched_row_count == 0) {
    throw_input_error(
        "No sample has a reading of {} in the {} up to it. The samples are from {}, and the record "
        "from {}. Check their times and stations, or give a longer --tolerance.",
        joined_table.source, format_duration_range(tolerances),
        format_time_range(as_of_join.sample_timeline),
        format_time_range(as_of_join.joined_timeline));
  }
  notes_.push_back(make_diagnostic(
      {"table_joined",
       "{file} was joined by time{station_clause}: {matched_count} of the {rows} have a reading at "
       "their time, or up to {tolerance} before.{date_clause}"},
      {{"file", name},
       {"station_clause", as_of_join.rule.is_by_station ? " and station" : " alone"},
       {"matched_count", matched_row_count},
       {"rows", format_count(table_.row_count(), "row")},
       {"tolerance", format_duration_range(tolerances)},
       {"date_clause", describe_date_matching(as_of_join)}}));
  notes_.append_range(inference::prefix_with_file(joined_table.notes, name));
}

// Returns the name of `column`, with the file's stem appended if the name is in use: "pH in sonde".
std::string TemporalFeatureBuilder::make_joined_name(const table::Column& column,
                                                     const std::string& path) const {
  const auto has_same_name = [&](const table::Column& other) {
    const features::LagFeatureSpec* lag_spec = find_lag_spec(other.header);
    return normalize_name(other.name) == normalize_name(column.name) &&
           (lag_spec == nullptr || lag_spec->source.table_index != joined_tables_.size());
  };
  if (std::ranges::none_of(table_.columns, has_same_name)) return column.name;
  const std::string stem = std::filesystem::path(get_file_name(path)).stem().string();
  return fmt::format("{} in {}", column.name, stem);
}

}  // namespace thalweg::dataset
