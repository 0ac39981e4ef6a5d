// Assembles the sample time from several fields: date, time of day and zone, or year, month and
// day. A file may also have other times, such as the date of analysis.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "io/columns/column_parser.hpp"
#include "io/text_table.hpp"

namespace thalweg::io {

bool contains_dates(const Field& field);

// Returns true for headers of other events than sampling: "Analysis date", "sample_end_dt".
bool is_non_sampling_header(std::string_view header);

struct SampleTimeFields {
  std::size_t date_index;  // Index into `TextTable::fields`.
  std::optional<Field> time_of_day, zone;
  DateContext date_context;
};

// Selects the sample date field, or builds one from year, month and day fields, and removes its
// time-of-day and zone fields from `sheet`. Returns nullopt if `sheet` has no dates.
std::optional<SampleTimeFields> find_sample_time(TextTable& sheet, const ReadOptions& options,
                                                 std::vector<Diagnostic>& notes);

// Reads `dates` and `fields` as one column. Sets `utc_offsets` to each row's offset from UTC, or
// leaves it empty if no row has one.
table::Column read_sample_time(const ColumnParser& parser, const Field& dates,
                               const SampleTimeFields& fields, std::vector<double>& utc_offsets,
                               ParseDiagnostics& diagnostics);

}  // namespace thalweg::io
