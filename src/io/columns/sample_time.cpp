#include "io/columns/sample_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "base/text.hpp"
#include "io/columns/date_order.hpp"
#include "io/columns/date_parts.hpp"
#include "io/columns/role.hpp"
#include "io/columns/utc_offsets.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/cell_type.hpp"
#include "io/parse/date.hpp"
#include "io/parse/result.hpp"
#include "io/parse/time_of_day.hpp"
#include "io/token_counter.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

// Returns a sample of the non-missing cells of `field`.
std::vector<std::string_view> sample_non_missing_cells(const Field& field) {
  std::vector<std::string_view> cells = field.cells.sample(64);
  std::erase_if(cells,
                [](std::string_view cell) { return classify_cell(cell) == CellType::missing; });
  return cells;
}

bool contains_times_of_day(const Field& field) {
  const bool has_time_header = is_time_of_day_header(field.header);
  const std::vector<std::string_view> cells = sample_non_missing_cells(field);
  const auto is_time_of_day = [&](std::string_view cell) {
    return (has_time_header ? parse_time_of_day_lenient(cell) : parse_time_of_day(cell))
        .has_value();
  };
  // "7" may be an hour and "0.0" a fraction of a second, so require a cell such as "1430".
  const auto is_unambiguous = [](std::string_view cell) {
    return cell.size() > 2 && parse_number(cell) != 0;
  };
  const std::size_t time_count = std::ranges::count_if(cells, is_time_of_day);
  return 10 * time_count > 9 * cells.size() && std::ranges::any_of(cells, is_unambiguous);
}

bool is_meridiem(std::string_view cell) {
  static const water::KeywordSet words("AM, PM");
  return cell.size() <= 4 && words.matches(cell);
}

bool contains_meridiems(const Field& field) {
  const std::vector<std::string_view> initial_sample = field.cells.sample(4);
  if (std::ranges::none_of(initial_sample, is_meridiem)) return false;
  const std::vector<std::string_view> cells = sample_non_missing_cells(field);
  return 10 * std::ranges::count_if(cells, is_meridiem) > 9 * std::ssize(cells);
}

// Appends each row's "AM" or "PM" to `times`. `is_time_of_day` is true if `times` has no dates.
void append_meridiems(const Field& meridiems, bool is_time_of_day, Field& times,
                      std::vector<Diagnostic>& notes) {
  StringColumn joined;
  for (RowIndex row = 0; row < times.cells.size(); ++row) {
    std::string cell(times.cells[row]);
    const std::string_view meridiem = meridiems.cells[row];
    if (is_meridiem(meridiem)) {
      if (const auto seconds = is_time_of_day ? parse_time_of_day_lenient(cell) : std::nullopt;
          seconds && !cell.contains(':')) {
        const int minutes = static_cast<int>(*seconds / 60);
        cell = fmt::format("{}:{:02}", minutes / 60, minutes % 60);
      }
      if (cell.contains(':')) cell.append(" ").append(water::make_lookup_key(meridiem));
    }
    joined.set_cell(row, cell);
  }
  times.cells = std::move(joined);
  notes.push_back(
      make_diagnostic({"joined_meridiem", "\"{meridiem_column}\" was joined to \"{column}\"."},
                      {{"meridiem_column", meridiems.header}, {"column", times.header}}));
}

// A log often dates only the first row of each day. If `fills_dates`, a row with an empty date
// takes that of the row above, unless its time of day is earlier.
void add_time_of_day(const Field& time_of_day, const StringColumn& date_cells, bool fills_dates,
                     table::Column& dates, std::vector<Diagnostic>& notes) {
  const auto get_midnight = [](double time) {
    return std::floor(time / seconds_per_day) * seconds_per_day;
  };
  TokenCounter unparsed_cells;
  std::size_t filled_count = 0, undated_count = 0;
  for (RowIndex row = 0; row < time_of_day.cells.size(); ++row) {
    const std::string_view cell = time_of_day.cells[row];
    const std::optional<double> seconds = parse_time_of_day_lenient(cell);
    if (!seconds) {
      if (!is_missing_token(cell)) unparsed_cells.add(cell);
    } else if (!date_cells[row].empty()) {
      dates.values[row] = get_midnight(dates.values[row]) + *seconds;
    } else {
      const double previous = fills_dates && row > 0 ? dates.values[row - 1] : missing_value;
      const double time = get_midnight(previous) + *seconds;
      if (time >= previous) dates.values[row] = time;
      ++(time >= previous ? filled_count : undated_count);
    }
  }
  notes.push_back(make_diagnostic(
      {"joined_time_of_day", "The times of day in \"{time_column}\" were joined to \"{column}\"."},
      {{"time_column", time_of_day.header}, {"column", dates.header}}));
  unparsed_cells.report({"unreadable_times_of_day",
                         "These are no times of day, so their dates stand alone: {counts}."},
                        notes);
  if (filled_count > 0) {
    notes.push_back(make_diagnostic(
        {"filled_dates", "\"{column}\": filled {dates} from the row above."},
        {{"column", dates.header}, {"dates", format_count(filled_count, "empty date")}}));
  }
  if (undated_count > 0) {
    notes.push_back(make_diagnostic(
        {"undated_rows", "\"{column}\": left {rows} with a time of day but no date undated."},
        {{"column", dates.header}, {"rows", format_count(undated_count, "row")}}));
  }
}

// Some loggers write the 0:00 that ends a day with that day's date. This is detectable only in a
// series with a regular step.
void advance_end_of_day_midnights(table::Column& column, std::vector<Diagnostic>& notes) {
  std::vector<double>& times = column.values;
  std::size_t count = 0;
  for (std::size_t row = 2; row < times.size(); ++row) {
    const double step = times[row - 1] - times[row - 2], next_day = times[row] + seconds_per_day;
    if (next_day - times[row - 1] != step || step <= 0 || step > seconds_per_day / 4 ||
        std::fmod(next_day, seconds_per_day) != 0)
      continue;
    const bool continues = row + 1 < times.size() ? times[row + 1] - next_day == step : count > 0;
    if (!continues) continue;
    times[row] = next_day;
    ++count;
  }
  if (count == 0) return;
  notes.push_back(make_diagnostic(
      {"end_of_day_midnights", "\"{column}\": read {times} of 0:00 as the end of the stated day."},
      {{"column", column.header}, {"times", format_count(count, "time")}}));
}

bool has_time_of_day(const Field& field) {
  return std::ranges::any_of(field.cells.sample(64), [](std::string_view cell) {
    if (const std::optional<ParsedDate> date = parse_date(cell)) return date->time_of_day != 0;
    const std::optional<NumericTime> number = parse_numeric_time(cell);
    return number && std::fmod(number->time, seconds_per_day) != 0;
  });
}

// Returns whether over 90% of `cells` are dates, or numbers in one of `formats`.
bool has_readable_times(std::span<const std::string_view> cells,
                        std::initializer_list<NumericTimeFormat> formats) {
  const auto is_time = [&](std::string_view cell) {
    const std::optional<NumericTime> number = parse_numeric_time(cell);
    return number ? std::ranges::contains(formats, number->format)
                  : classify_cell(cell) == CellType::date;
  };
  return 10 * static_cast<std::size_t>(std::ranges::count_if(cells, is_time)) > 9 * cells.size();
}

bool has_times_in_any_format(std::span<const std::string_view> cells) {
  using enum NumericTimeFormat;
  return std::ranges::contains(cells, CellType::date, classify_cell) ||
         has_readable_times(cells, {serial, date_stamp, hour_stamp, time_stamp, epoch});
}

// Returns whether `candidate` has the same days as `dates`, with times of day.
bool refines_dates(const Field& candidate, const Field& dates) {
  const auto has_same_day = [&](std::size_t row) {
    const auto day = parse_date(dates.cells[row]), time = parse_date(candidate.cells[row]);
    return !day || (time && std::ranges::is_permutation(time->numbers, day->numbers));
  };
  return has_time_of_day(candidate) && get_dominant_cell_type(dates.cells) == CellType::date &&
         std::ranges::all_of(subsample(dates.cells.size(), 32), has_same_day);
}

std::size_t find_named_date_field(const TextTable& sheet, const std::string& name) {
  const table::Table headers{.source = sheet.source,
                             .columns = map_to_vector(sheet.fields, make_column)};
  const std::size_t index = &headers.get_column(name) - headers.columns.data();
  if (!has_times_in_any_format(sample_non_missing_cells(sheet.fields[index]))) {
    throw_input_error(
        "{}: --time names \"{}\", which has no dates. Name the column of dates; a column with "
        "the time of day is joined to it.",
        sheet.source, sheet.fields[index].header);
  }
  return index;
}

// Returns the indices of the date fields, with the most likely sample date first.
std::vector<std::size_t> rank_date_fields(const TextTable& sheet, const ReadOptions& options) {
  static const water::KeywordSet sampling_words(
      "sample, sampled, sampling, samp, sampdate, sampledate, collection, collected, activity, "
      "observation, observed, measurement, measured, phenomenon, Probenahme, prélèvement, "
      "muestreo, "
      "coleta, 채수일자, 采样日期");
  std::vector<std::pair<int, std::size_t>> ranks;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    const Field& field = sheet.fields[i];
    if (field.role == table::ColumnRole::station || !contains_dates(field)) continue;
    const std::vector<std::uint32_t> rows = subsample(sheet.row_count(), 32);
    const auto is_filled = [&](std::size_t row) {
      return classify_cell(field.cells[row]) != CellType::missing;
    };
    const bool is_sparse = 4 * std::ranges::count_if(rows, is_filled) < std::ssize(rows);
    ranks.emplace_back(
        normalize_name(field.header) == normalize_name(options.times.preferred_header) ? -1
        : is_non_sampling_header(field.header)                                         ? 3
        : is_sparse                                                                    ? 2
        : sampling_words.contains_any(water::tokenize(field.header))                   ? 0
                                                                                       : 1,
        i);
  }
  std::ranges::sort(ranks);
  return map_to_vector(ranks, [](const auto& rank) { return rank.second; });
}

// Returns the index of the first field after `date_index`, wrapping around, that satisfies
// `predicate`. For a date other than the sample date, searches only the next two fields.
std::optional<std::size_t> find_related_field(const TextTable& sheet, std::size_t date_index,
                                              auto predicate) {
  const std::size_t count = sheet.fields.size();
  const bool is_non_sampling = is_non_sampling_header(sheet.fields[date_index].header);
  for (std::size_t step = 1;
       step < (is_non_sampling ? std::min<std::size_t>(3, count - date_index) : count); ++step) {
    const Field& field = sheet.fields[(date_index + step) % count];
    if ((is_non_sampling || !is_non_sampling_header(field.header)) && predicate(field))
      return (date_index + step) % count;
  }
  return {};
}

std::optional<std::size_t> choose_date_field(TextTable& sheet, const ReadOptions& options,
                                             std::vector<Diagnostic>& notes) {
  std::vector<std::size_t> ranked = rank_date_fields(sheet, options);
  if ((ranked.empty() || is_non_sampling_header(sheet.fields[ranked[0]].header)) &&
      join_date_parts(sheet, notes)) {
    ranked = rank_date_fields(sheet, options);
  }
  if (ranked.size() < 2) return ranked.empty() ? std::nullopt : std::optional(ranked[0]);
  const Field& dates = sheet.fields[ranked[0]];
  if (!has_time_of_day(dates) && !find_related_field(sheet, ranked[0], contains_times_of_day)) {
    const auto candidate = std::ranges::find_if(ranked, [&](std::size_t i) {
      return !is_non_sampling_header(sheet.fields[i].header) &&
             refines_dates(sheet.fields[i], dates);
    });
    if (candidate != ranked.end()) std::iter_swap(ranked.begin(), candidate);
  }
  const auto headers =
      map_to_vector(ranked, [&](std::size_t i) { return quote_truncated(sheet.fields[i].header); });
  notes.push_back(make_diagnostic(
      {"selected_time_column",
       "The samples are dated by {column}, and not by {other_columns}; --time chooses."},
      {{"column", headers[0]},
       {"other_columns", format_truncated_list(std::span(headers).subspan(1))}}));
  return ranked[0];
}

bool are_times_required(const Field& dates, const TimeRequirements& times) {
  if (times.are_required || !times.required_until) return times.are_required;
  for (std::size_t row = 0; row < dates.cells.size(); ++row) {
    const std::optional<ParsedDate> date = parse_date(dates.cells[row]);
    for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy}) {
      if (date && date->to_time(order).value_or(missing_value) <= *times.required_until)
        return true;
    }
  }
  return false;
}

}  // namespace

bool contains_dates(const Field& field) {
  using enum NumericTimeFormat;
  const std::vector<std::string_view> cells = sample_non_missing_cells(field);
  if (2 * std::ranges::count(cells, CellType::date, classify_cell) > std::ssize(cells)) return true;
  if (is_date_header(field.header)) return has_times_in_any_format(cells);
  if (cells.empty() || cells[0].size() < 8 || !parse_numeric_time(cells[0])) return false;
  // Identifiers often embed a timestamp, and any large number may look like epoch seconds.
  const table::ColumnRole role = infer_role_from_header(make_column(field));
  if (role != table::ColumnRole::measurement && role != table::ColumnRole::time) return false;
  return mentions_time(field.header)
             ? has_readable_times(cells, {date_stamp, hour_stamp, time_stamp, epoch})
             : has_readable_times(cells, {time_stamp});
}

bool is_non_sampling_header(std::string_view header) {
  static const water::KeywordSet words(
      "end, analysis, analysed, analyzed, received, reported, report, prep, extraction, created, "
      "updated, modified, change, entered, calibration, drilled, constructed, análise, análisis");
  return words.contains_any(water::tokenize(header));
}

std::optional<SampleTimeFields> find_sample_time(TextTable& sheet, const ReadOptions& options,
                                                 std::vector<Diagnostic>& notes) {
  const bool is_user_specified = options.time != "auto";
  const std::optional<std::size_t> date_index = is_user_specified
                                                    ? find_named_date_field(sheet, options.time)
                                                    : choose_date_field(sheet, options, notes);
  if (!date_index) return {};
  SampleTimeFields time_fields{*date_index};
  const auto extract_related_field = [&](auto predicate) -> std::optional<Field> {
    const std::optional<std::size_t> index =
        find_related_field(sheet, time_fields.date_index, predicate);
    if (!index) return {};
    Field field = std::move(sheet.fields[*index]);
    sheet.fields.erase(sheet.fields.begin() + *index);
    time_fields.date_index -= *index < time_fields.date_index ? 1 : 0;
    return field;
  };
  if (!has_time_of_day(sheet.fields[time_fields.date_index])) {
    time_fields.time_of_day = extract_related_field(contains_times_of_day);
    if (!time_fields.time_of_day) time_fields.time_of_day = join_time_of_day_parts(sheet);
  }
  if (time_fields.time_of_day || has_time_of_day(sheet.fields[time_fields.date_index])) {
    if (const std::optional<Field> meridiems = extract_related_field(contains_meridiems)) {
      append_meridiems(
          *meridiems, time_fields.time_of_day.has_value(),
          time_fields.time_of_day ? *time_fields.time_of_day : sheet.fields[time_fields.date_index],
          notes);
    }
  }
  time_fields.zone = extract_related_field(contains_time_zones);
  const Field& dates = sheet.fields[time_fields.date_index];
  time_fields.date_context.is_required =
      are_times_required(dates, options.times) &&
      (is_user_specified || !is_non_sampling_header(dates.header) ||
       normalize_name(dates.header) == normalize_name(options.times.preferred_header));
  // A row of a live feed must parse identically in any batch.
  if (sheet.has_all_rows && options.date_order == "auto")
    time_fields.date_context.inferred_order = infer_date_order(
        sheet, dates, time_fields.time_of_day ? &*time_fields.time_of_day : nullptr);
  return time_fields;
}

table::Column read_sample_time(const ColumnParser& parser, const Field& dates,
                               const SampleTimeFields& fields, std::vector<double>& utc_offsets,
                               ParseDiagnostics& diagnostics) {
  table::Column column = make_column(dates);
  utc_offsets = parser.parse_times(dates.cells, fields.date_context, column, diagnostics);
  if (column.type != table::ColumnType::time) {
    column.role = table::ColumnRole::time;
    parser.parse_labels(dates.cells, column, diagnostics);
    return column;
  }
  if (fields.time_of_day)
    add_time_of_day(*fields.time_of_day, dates.cells, parser.has_all_rows, column,
                    diagnostics.notes);
  if (parser.has_all_rows) advance_end_of_day_midnights(column, diagnostics.notes);
  complete_utc_offsets(parser, fields, column, utc_offsets, diagnostics);
  return column;
}

}  // namespace thalweg::io
