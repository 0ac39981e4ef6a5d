#include "io/columns/utc_offsets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/error.hpp"
#include "io/long_format/samples.hpp"
#include "io/parse/result.hpp"
#include "io/parse/time_of_day.hpp"
#include "io/parse/zone.hpp"
#include "table/time_zone.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

// Finds the time zone of rows whose cells state no offset.
class ZoneLookup {
 public:
  ZoneLookup(const ReadOptions& options, const SampleTimeFields& fields, const table::Column& times)
      : zone_field_(fields.zone ? &*fields.zone : nullptr) {
    if (!options.time_zone.empty()) default_zone_ = TimeZone::parse(options.time_zone);
    if (!options.time_zone.empty() && !default_zone_) {
      throw_input_error(
          "--time-zone: \"{}\" is not a known zone. Give an offset such as UTC+10:00, or a name "
          "such as Europe/Madrid.",
          options.time_zone);
    }
    std::optional<double> offset = find_zone_in_header(times.header);
    if (!offset && fields.time_of_day) offset = find_zone_in_header(fields.time_of_day->header);
    // The header overrides a zone column, which may be the station's zone, unless `tidy` wrote that
    // column.
    if (offset && (zone_field_ == nullptr || zone_field_->header != table::time_zone_header)) {
      default_zone_ = TimeZone::parse(table::format_utc_offset(*offset));
      zone_field_ = nullptr;
    }
  }

  bool is_empty() const { return zone_field_ == nullptr && !default_zone_; }

  const std::optional<TimeZone>& get_zone(RowIndex row) {
    const std::string_view cell = zone_field_ != nullptr ? zone_field_->cells[row] : "";
    if (cell.empty()) return default_zone_;
    const auto [entry, is_new] = zone_by_cell_.try_emplace(cell);
    if (is_new) entry->second = TimeZone::parse(cell);
    if (entry->second) return entry->second;
    if (!default_zone_ && !is_missing_token(cell)) unknown_zones.add(cell);
    return default_zone_;
  }

  TokenCounter unknown_zones;

 private:
  const Field* zone_field_;
  std::optional<TimeZone> default_zone_;
  std::map<std::string_view, std::optional<TimeZone>> zone_by_cell_;
};

// Some of a sample's results may omit the zone that its others state.
void propagate_offsets_to_equal_times(std::span<const double> times, std::span<const RowIndex> rows,
                                      std::span<double> utc_offsets) {
  if (rows.empty()) return;
  std::unordered_map<double, double> offset_by_time;
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (!std::isnan(utc_offsets[row])) offset_by_time.try_emplace(times[row], utc_offsets[row]);
  }
  for (const RowIndex row : rows) {
    if (offset_by_time.contains(times[row])) utc_offsets[row] = offset_by_time[times[row]];
  }
}

struct ZonedTime {
  RowIndex station;
  double instant, local_time;

  double get_utc_offset() const { return local_time - instant; }
  auto operator<=>(const ZonedTime&) const = default;
};

// Returns the rows that have a time and an offset, in the table's order.
std::vector<ZonedTime> collect_zoned_times(const table::Table& table) {
  RowGrouping stations(table.row_count());
  for (const table::Column& column : table.columns) {
    if (column.role == table::ColumnRole::station) stations = stations.refine(column);
  }
  const std::vector<double> offsets = table::get_utc_offsets(table);
  const std::vector<double>& local_times = table.find_time_column()->values;
  std::vector<ZonedTime> times;
  for (RowIndex row = 0; row < offsets.size(); ++row) {
    const double instant = local_times[row] - offsets[row];
    if (!std::isnan(instant))
      times.push_back({stations.group_by_row[row], instant, local_times[row]});
  }
  return times;
}

// Returns whether each station's local times have the same order as their UTC times.
bool are_local_times_ordered(std::vector<ZonedTime> times) {
  if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
  return std::ranges::adjacent_find(times, [](const ZonedTime& time, const ZonedTime& next) {
           return time.station == next.station &&
                  (time.instant <=> next.instant) != (time.local_time <=> next.local_time);
         }) == times.end();
}

}  // namespace

bool is_time_zone_header(std::string_view header) {
  const std::string key = water::make_lookup_key(header);
  const auto is_in_key = [&](std::string_view part) { return key.contains(part); };
  return std::ranges::any_of(
             std::array{"timezone", "timedatum", "utcoffset", "gmtoffset", "zeitzone"},
             is_in_key) ||
         std::ranges::contains(water::tokenize(header), "tz");
}

bool contains_time_zones(const Field& field) {
  return is_time_zone_header(field.header) &&
         std::ranges::any_of(field.cells.sample(64), [](std::string_view cell) {
           return TimeZone::parse(cell).has_value();
         });
}

void complete_utc_offsets(const ColumnParser& parser, const SampleTimeFields& fields,
                          const table::Column& times, std::vector<double>& utc_offsets,
                          ParseDiagnostics& diagnostics) {
  ZoneLookup zones(parser.options, fields, times);
  const bool time_field_has_zone =
      fields.time_of_day &&
      std::ranges::any_of(fields.time_of_day->cells.sample(64), [](std::string_view cell) {
        return parse_time_of_day_offset(cell, false).has_value();
      });
  if (utc_offsets.empty() && zones.is_empty() && !time_field_has_zone) return;
  // One row of a live feed may fall on midnight, but a whole column of midnights holds only dates.
  const auto is_after_midnight = [](double time) {
    return std::abs(std::fmod(time, seconds_per_day)) > 0;
  };
  if (parser.has_all_rows && std::ranges::none_of(times.values, is_after_midnight))
    return utc_offsets.clear();
  utc_offsets.resize(times.values.size(), missing_value);
  std::vector<RowIndex> rows_without_zone;
  double previous_instant = missing_value;
  for (RowIndex row = 0; row < utc_offsets.size(); ++row) {
    const double time = times.values[row];
    double& offset = utc_offsets[row];
    if (std::isnan(time) || (fields.time_of_day && !is_after_midnight(time) &&
                             !parse_time_of_day_lenient(fields.time_of_day->cells[row]))) {
      offset = missing_value;
      continue;
    }
    if (time_field_has_zone)
      offset = parse_time_of_day_offset(fields.time_of_day->cells[row], false).value_or(offset);
    if (std::isnan(offset)) {
      const std::optional<TimeZone>& zone = zones.get_zone(row);
      if (zone) offset = zone->get_utc_offset(time, previous_instant);
      if (!zone && is_after_midnight(time)) rows_without_zone.push_back(row);
    }
    previous_instant = time - offset;
  }
  propagate_offsets_to_equal_times(times.values, rows_without_zone, utc_offsets);
  zones.unknown_zones.report({"unknown_time_zones",
                              "Times in these unknown zones keep their clock; --time-zone gives "
                              "them an offset: {counts}."},
                             diagnostics.notes);
  if (std::ranges::all_of(utc_offsets, [](double offset) { return std::isnan(offset); }))
    utc_offsets.clear();
}

void unify_utc_offsets(table::Table& table) {
  constexpr double daylight_saving_seconds = 3600;
  const auto zones =
      std::ranges::find(table.columns, table::time_zone_header, &table::Column::header);
  if (zones == table.columns.end() || zones->labels.size() < 2 ||
      table.find_time_column() == nullptr)
    return;
  const std::vector<ZonedTime> times = collect_zoned_times(table);
  if (times.empty()) return;
  const auto [westernmost, easternmost] =
      std::ranges::minmax(times, {}, &ZonedTime::get_utc_offset);
  if (easternmost.get_utc_offset() - westernmost.get_utc_offset() <= daylight_saving_seconds &&
      are_local_times_ordered(times))
    return;
  // Stacked files take the first file's offset, as with units. A single file takes its earliest
  // sample's.
  const double offset =
      (table.origins.empty() ? std::ranges::min(times, {}, &ZonedTime::instant) : times.front())
          .get_utc_offset();
  table.notes.push_back(
      make_diagnostic({"unified_utc_offsets",
                       "\"{column}\" has offsets from {min_offset} to {max_offset}. Its times were "
                       "converted to {offset}."},
                      {{"column", table.find_time_column()->header},
                       {"min_offset", table::format_utc_offset(westernmost.get_utc_offset())},
                       {"max_offset", table::format_utc_offset(easternmost.get_utc_offset())},
                       {"offset", table::format_utc_offset(offset)}}));
  table::convert_to_utc_offset(table, offset);
}

}  // namespace thalweg::io
