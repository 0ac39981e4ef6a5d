#include "io/columns/date_order.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/error.hpp"
#include "io/columns/date_parts.hpp"
#include "io/parse/calendar.hpp"
#include "io/parse/time_of_day.hpp"
#include "table/time.hpp"

namespace thalweg::io {
namespace {

std::chrono::year_month_day get_civil_date(double time) {
  const std::chrono::sys_seconds instant{std::chrono::seconds{std::llround(time)}};
  return std::chrono::floor<std::chrono::days>(instant);
}

// Returns whichever of dmy and mdy satisfies `fits`, or nullopt if both or neither do.
std::optional<DateOrder> find_only_order(auto fits) {
  const bool fits_dmy = fits(DateOrder::dmy);
  if (fits_dmy == fits(DateOrder::mdy)) return {};
  return fits_dmy ? DateOrder::dmy : DateOrder::mdy;
}

// Returns the dates in a sample of `cells` whose format does not determine their order.
std::vector<ParsedDate> sample_unordered_dates(const StringColumn& cells) {
  std::vector<ParsedDate> dates;
  for (const std::string_view cell : cells.sample(64)) {
    const std::optional<ParsedDate> date = parse_date(cell);
    if (date && !date->order) dates.push_back(*date);
  }
  return dates;
}

std::optional<DateOrder> find_valid_order(std::span<const ParsedDate> dates) {
  return find_only_order([&](DateOrder order) {
    return std::ranges::all_of(
        dates, [&](const ParsedDate& date) { return date.to_time(order).has_value(); });
  });
}

// Returns the time of each row, or NaN if its date is invalid in `order`.
std::vector<double> parse_dates_in_order(const Field& dates, const Field* time_of_day,
                                         DateOrder order) {
  std::vector<double> times(dates.cells.size(), missing_value);
  for (RowIndex row = 0; row < times.size(); ++row) {
    const std::optional<ParsedDate> date = parse_date(dates.cells[row]);
    if (date) times[row] = date->to_time(order).value_or(missing_value);
    if (time_of_day != nullptr)
      times[row] += parse_time_of_day_lenient(time_of_day->cells[row]).value_or(0);
  }
  return times;
}

bool agrees_with_months(std::span<const double> times, std::span<const double> months) {
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (!std::isnan(times[row] + months[row]) &&
        unsigned{get_civil_date(times[row]).month()} != months[row])
      return false;
  }
  return true;
}

// Returns whether the date changes between consecutive rows that are at most `max_step` apart.
bool crosses_midnight(std::span<const double> times) {
  constexpr double max_step = 6 * 3600;
  return std::ranges::adjacent_find(times, [](double time, double next) {
           return std::abs(next - time) <= max_step &&
                  std::floor(time / seconds_per_day) != std::floor(next / seconds_per_day);
         }) != times.end();
}

// Returns the sum of absolute differences of consecutive `times`, which is minimal if they are
// sorted.
double sum_time_steps(std::span<const double> times) {
  double sum = 0, previous = missing_value;
  for (const double time : times) {
    if (std::isnan(time)) continue;
    if (!std::isnan(previous)) sum += std::abs(time - previous);
    previous = time;
  }
  return sum;
}

// Returns the times with day and month swapped outside `text_rows`, or an empty vector unless
// exactly the days above 12 are text.
std::vector<double> swap_stored_dates(std::vector<double> times,
                                      std::span<const RowIndex> text_rows) {
  for (RowIndex row = 0; row < times.size(); ++row) {
    if (std::isnan(times[row])) continue;
    const std::chrono::year_month_day date = get_civil_date(times[row]);
    const int month = unsigned{date.month()}, day = unsigned{date.day()};
    const bool is_text = std::ranges::binary_search(text_rows, row);
    if (is_text != (day > 12)) return {};
    if (is_text) continue;
    times[row] += make_midnight_time(int{date.year()}, day, month).value_or(missing_value) -
                  make_midnight_time(int{date.year()}, month, day).value_or(missing_value);
  }
  return times;
}

}  // namespace

std::optional<DateOrder> infer_date_order(const TextTable& sheet, const Field& dates,
                                          const Field* time_of_day) {
  const std::vector<ParsedDate> sample = sample_unordered_dates(dates.cells);
  if (sample.empty() || sample[0].has_dots || find_valid_order(sample)) return {};
  const std::array times{parse_dates_in_order(dates, time_of_day, DateOrder::dmy),
                         parse_dates_in_order(dates, time_of_day, DateOrder::mdy)};
  const std::vector<double> months = read_month_field(sheet);
  std::optional<DateOrder> order = find_only_order([&](DateOrder candidate) {
    return !months.empty() && agrees_with_months(times[std::to_underlying(candidate)], months);
  });
  if (order) return order;
  order = find_only_order(
      [&](DateOrder candidate) { return crosses_midnight(times[std::to_underlying(candidate)]); });
  if (order) return order;
  std::vector<ParsedDate> other_dates;
  for (const Field& field : sheet.fields)
    other_dates.append_range(sample_unordered_dates(field.cells));
  std::erase_if(other_dates, [](const ParsedDate& date) { return date.has_dots; });
  return find_valid_order(other_dates);
}

void restore_swapped_dates(const ColumnParser& parser, std::span<const RowIndex> text_rows,
                           DateOrder text_order, table::Column& column,
                           ParseDiagnostics& diagnostics) {
  if (text_rows.empty() || text_rows.size() == column.values.size()) return;
  std::vector<double> swapped = swap_stored_dates(column.values, text_rows);
  std::vector<RowIndex> changed_rows;
  for (RowIndex row = 0; row < swapped.size(); ++row) {
    if (std::abs(swapped[row] - column.values[row]) > 0) changed_rows.push_back(row);
  }
  if (changed_rows.size() < 2 || parser.options.date_order == "ymd") return;
  constexpr double min_decisive_ratio = 1.5;
  const double stored_steps = sum_time_steps(column.values),
               swapped_steps = sum_time_steps(swapped);
  if (swapped_steps > min_decisive_ratio * stored_steps) return;
  const RowIndex row = changed_rows[0];
  const std::string stored_text = table::format_time_compact(column.values[row]),
                    swapped_text = table::format_time_compact(swapped[row]);
  if (stored_steps <= min_decisive_ratio * swapped_steps && parser.options.date_order == "auto") {
    constexpr DiagnosticKind swapped_day_and_month{
        "swapped_day_and_month",
        "{location}: a spreadsheet may have swapped the day and month of {stored_date}, since only "
        "the dates after the 12th are text. Use --date-order {date_order} if it is {swapped_date}, "
        "or --date-order ymd if it is right."};
    throw_input_error(swapped_day_and_month,
                      {{"location", parser.format_location(row, column)},
                       {"stored_date", stored_text},
                       {"date_order", text_order == DateOrder::dmy ? "dmy" : "mdy"},
                       {"swapped_date", swapped_text}});
  }
  diagnostics.notes.push_back(
      make_diagnostic({"corrected_day_and_month",
                       "\"{column}\": a spreadsheet swapped the day and month of {count} dates. "
                       "{stored_date} was read as {swapped_date}, and the rest alike."},
                      {{"column", column.header},
                       {"count", changed_rows.size()},
                       {"stored_date", stored_text},
                       {"swapped_date", swapped_text}}));
  column.values = std::move(swapped);
}

}  // namespace thalweg::io
