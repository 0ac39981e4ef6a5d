// The offsets from UTC of a table's sample times. See table/time_zone.hpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/columns/sample_time.hpp"
#include "table/table.hpp"

namespace thalweg::io {

// Returns true for "tz_cd", "ActivityStartTime/TimeZoneCode" or "UTC offset".
bool is_time_zone_header(std::string_view header);
bool contains_time_zones(const Field& field);

// Fills in the offsets that the date cells omit, from the time-of-day cells, the headers, the zone
// field and --time-zone, in that order. A date with no time of day gets no offset. Leaves
// `utc_offsets` empty if no row has one.
void complete_utc_offsets(const ColumnParser& parser, const SampleTimeFields& fields,
                          const table::Column& times, std::vector<double>& utc_offsets,
                          ParseDiagnostics& diagnostics);

// Converts the sample times to one UTC offset, with a note. Keeps the local times if they are in
// one zone, with or without daylight saving, and at each station have the same order as their UTC
// times.
void unify_utc_offsets(table::Table& table);

}  // namespace thalweg::io
