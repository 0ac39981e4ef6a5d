#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/columns/column_parser.hpp"
#include "io/columns/date_order.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/date.hpp"
#include "io/parse/result.hpp"
#include "table/time.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

constexpr std::array<std::string_view, 3> date_order_names{"dmy", "mdy", "ymd"};

// Evidence for the date order, from the dates whose format does not determine it.
struct OrderEvidence {
  std::array<std::optional<RowIndex>, 3> ruled_out_by;  // Indexed by DateOrder.
  std::optional<RowIndex> first_ambiguous;
  bool all_have_dots = true, has_full_year = false;
  std::array<std::optional<double>, 3> previous_times;
  std::array<std::size_t, 3> backward_step_counts{};

  void add(RowIndex row, const ParsedDate& date) {
    const std::array times{date.to_time(DateOrder::dmy), date.to_time(DateOrder::mdy),
                           date.to_time(DateOrder::ymd)};
    if (!times[0] && !times[1] && !times[2]) return;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!times[i] && !ruled_out_by[i]) ruled_out_by[i] = row;
      backward_step_counts[i] += times[i] < std::exchange(previous_times[i], times[i]) ? 1 : 0;
    }
    if (times[0] != times[1] && !first_ambiguous) first_ambiguous = row;
    all_have_dots &= date.has_dots;
    has_full_year |= !date.has_short_year;
  }

  // "21/04/03" is assumed to end in its year, unless only year-first order sorts the rows.
  bool is_sorted_only_as_ymd() const {
    const auto is_unsorted = [this](std::size_t i) {
      return ruled_out_by[i] || backward_step_counts[i] > 2;
    };
    return !ruled_out_by[2] && backward_step_counts[2] == 0 && is_unsorted(0) && is_unsorted(1);
  }
};

// Returns the order from --date-order, or from a pattern in the header: "Date (MM/DD/YYYY)".
std::optional<DateOrder> find_declared_date_order(const ReadOptions& options,
                                                  const table::Column& column) {
  std::vector<std::string> patterns = water::tokenize(column.header);
  patterns.insert(patterns.begin(), {options.date_order, water::make_lookup_key(column.unit)});
  for (std::string& pattern : patterns) {
    pattern.erase(std::unique(pattern.begin(), pattern.end()), pattern.end());
    const auto* match = std::ranges::find(date_order_names, pattern.substr(0, 3));
    if (match != date_order_names.end())
      return static_cast<DateOrder>(match - date_order_names.begin());
  }
  return {};
}

// Returns the date order. If it is ambiguous, throws InputError for a required column and returns
// nullopt for any other.
std::optional<DateOrder> resolve_date_order(const ColumnParser& parser, const StringColumn& cells,
                                            const table::Column& column,
                                            const OrderEvidence& evidence,
                                            const DateContext& context) {
  const auto [not_dmy, not_mdy, not_ymd] = evidence.ruled_out_by;
  if (not_dmy && not_mdy && !not_ymd) return DateOrder::ymd;
  if (context.inferred_order && !evidence.ruled_out_by[std::to_underlying(*context.inferred_order)])
    return context.inferred_order;
  if (evidence.is_sorted_only_as_ymd()) {
    if (!context.is_required) return {};
    const RowIndex row = evidence.first_ambiguous.value_or(0);
    constexpr DiagnosticKind ambiguous_year_position{
        "ambiguous_year_position",
        "{location}: \"{cell}\" may have the year first or last. Pass --date-order ymd, dmy or "
        "mdy."};
    throw_input_error(ambiguous_year_position,
                      {{"location", parser.format_location(row, column)}, {"cell", cells[row]}});
  }
  if (not_dmy.has_value() != not_mdy.has_value()) return not_dmy ? DateOrder::mdy : DateOrder::dmy;
  // No country writes the month first with dots.
  if (!not_dmy && (evidence.all_have_dots || !evidence.first_ambiguous)) return DateOrder::dmy;
  if (!context.is_required) return {};
  if (not_dmy) {
    throw_input_error(
        "{}: \"{}\" has the month first, but \"{}\" in row {} has the day first. Correct the "
        "wrong one; --date-order gives the order of the rest.",
        parser.format_location(*not_dmy, column), cells[*not_dmy], cells[*not_mdy],
        parser.file_rows[*not_mdy]);
  }
  constexpr DiagnosticKind ambiguous_date_order{
      "ambiguous_date_order",
      "{location}: \"{cell}\" may have the day or the month first, and no date in the column "
      "tells. Pass --date-order dmy or --date-order mdy."};
  throw_input_error(ambiguous_date_order,
                    {{"location", parser.format_location(*evidence.first_ambiguous, column)},
                     {"cell", cells[*evidence.first_ambiguous]}});
}

// Epoch seconds from 2031 on can also be valid as YYYYMMDDhh, but not in every row.
bool has_only_hour_stamps(const StringColumn& cells) {
  return std::ranges::none_of(cells.sample(64), [](std::string_view cell) {
    const std::optional<NumericTime> number = parse_numeric_time(cell);
    return number && number->format == NumericTimeFormat::epoch;
  });
}

// Adds a note that shows how the date in `row`, the first ambiguous one, was interpreted.
void note_date_assumption(const StringColumn& cells, const table::Column& column,
                          std::optional<RowIndex> row, ParseDiagnostics& diagnostics) {
  if (!row || std::isnan(column.values[*row])) return;
  diagnostics.notes.push_back(make_diagnostic(
      {"inferred_date_order", "\"{column}\": \"{cell}\" was read as {date}, and the rest alike."},
      {{"column", column.header},
       {"cell", cells[*row]},
       {"date", table::format_time_compact(column.values[*row])}}));
}

}  // namespace

std::vector<double> ColumnParser::parse_times(const StringColumn& cells, const DateContext& context,
                                              table::Column& column,
                                              ParseDiagnostics& diagnostics) const {
  column.values.assign(file_rows.size(), missing_value);
  std::vector<double> utc_offsets;
  const auto set_offset = [&](RowIndex row, double offset) {
    if (utc_offsets.empty()) utc_offsets.assign(file_rows.size(), missing_value);
    utc_offsets[row] = offset;
  };
  OrderEvidence evidence;
  std::vector<RowIndex> unresolved_rows;  // Non-empty rows that have no time yet.
  std::vector<RowIndex> unordered_rows;
  for (RowIndex row = 0; row < cells.size(); ++row) {
    const std::optional<ParsedDate> date =
        is_declared_missing(cells[row]) ? std::nullopt : parse_date(cells[row]);
    if (date && date->order && !date->has_short_year)
      column.values[row] = date->to_time({}).value_or(missing_value);
    if (date && date->utc_offset) set_offset(row, *date->utc_offset);
    if (date && !date->order) {
      evidence.add(row, *date);
      unordered_rows.push_back(row);
    }
    if (std::isnan(column.values[row]) && !cells[row].empty()) unresolved_rows.push_back(row);
  }
  std::optional<DateOrder> order = find_declared_date_order(options, column);
  // "ymd" confirms a workbook's stored dates, and cannot be the order of text such as "13/10/2019".
  if (!order || (order == DateOrder::ymd && evidence.has_full_year))
    order = resolve_date_order(*this, cells, column, evidence, context);
  if (!order) {
    diagnostics.notes.push_back(make_diagnostic(
        {"dates_kept_as_text",
         "\"{column}\" was kept as text, since its day and month cannot be told apart."},
        {{"column", column.header}}));
    return {};
  }
  const bool allows_hour_stamp = !unresolved_rows.empty() && has_only_hour_stamps(cells);
  std::optional<RowIndex> first_assumed;
  for (const RowIndex row : unresolved_rows) {
    const std::optional<ParsedDate> date = parse_date(cells[row]);
    const auto number = date ? std::nullopt : parse_numeric_time(cells[row], allows_hour_stamp);
    const double time = date     ? date->to_time(*order).value_or(missing_value)
                        : number ? number->time
                                 : missing_value;
    if (is_declared_missing(cells[row]) || (std::isnan(time) && is_missing_token(cells[row]))) {
      diagnostics.missing.add(cells[row]);
    } else if (std::isnan(time)) {
      column.unreadable.push_back({row, std::string(cells[row])});
    } else {
      column.values[row] = time;
      first_assumed = first_assumed.value_or(row);
      if (number && number->format == NumericTimeFormat::epoch) set_offset(row, 0);
    }
  }
  column.type = table::ColumnType::time;
  column.role = table::ColumnRole::time;
  column.unit.clear();
  if (context.is_required)
    restore_swapped_dates(*this, unordered_rows, *order, column, diagnostics);
  note_date_assumption(cells, column,
                       evidence.first_ambiguous ? evidence.first_ambiguous : first_assumed,
                       diagnostics);
  return utc_offsets;
}

}  // namespace thalweg::io
