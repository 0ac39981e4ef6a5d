#include "analyses/wqi/index_table.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/wqi/scorer.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/dataset.hpp"
#include "features/derived/derive.hpp"
#include "table/time.hpp"
#include "water/conversion.hpp"

namespace thalweg::wqi {
namespace {

constexpr int output_significant_digits = 8;

std::string resolve_period(const WqiOptions& options, const table::Table& table) {
  if (options.period == "auto" && options.index_name != "ccme") return "sample";
  if (options.period == "auto") return table.find_time_column() != nullptr ? "year" : "all";
  constexpr DiagnosticKind period_without_times{
      "period_without_times", "{source} has no times to find a {period} by. Use --period all."};
  if (table.find_time_column() == nullptr && options.period != "sample" && options.period != "all")
    throw_input_error(period_without_times, {{"source", table.source}, {"period", options.period}});
  return options.period;
}

// Returns "2020", "2020-Q1" or "2020-03", or an empty string if `time` is NaN.
std::string format_period(double time, std::string_view period) {
  if (period == "all") return "all";
  std::string text = table::format_time_compact(time);
  if (text.empty() || period == "sample") return text;
  if (period == "quarter")
    return fmt::format("{}-Q{}", text.substr(0, 4), (std::stoi(text.substr(5, 2)) + 2) / 3);
  return text.substr(0, period == "year" ? 4 : 7);
}

// Appends one record per period to `records`. `rows` must belong to one station.
void add_station_records(std::vector<RowIndex> rows, const dataset::Dataset& dataset,
                         const WqiFunction& compute_record, const std::string& period,
                         std::vector<WqiRecord>& records) {
  const table::Column* time = dataset.table.find_time_column();
  const auto get_time = [&](RowIndex row) {
    return time != nullptr ? time->values[row] : missing_value;
  };
  std::ranges::stable_sort(rows, {},
                           [&](RowIndex row) { return std::fmin(get_time(row), HUGE_VAL); });
  for (auto first = rows.begin(); first != rows.end();) {
    const std::string name = format_period(get_time(*first), period);
    const auto end = std::find_if(first + 1, rows.end(), [&](RowIndex row) {
      return period == "sample" || format_period(get_time(row), period) != name;
    });
    WqiRecord& record = records.emplace_back(compute_record({first, end}));
    // Round first, so that the grade agrees with the printed value.
    record.value = water::round_off_noise(record.value, output_significant_digits);
    for (double& component : record.components)
      component = water::round_off_noise(component, output_significant_digits);
    record.station = dataset.stations.get_name(*first);
    record.period = name;
    record.time = get_time(*first);
    record.file_row = dataset.table.file_rows[*first];
    first = end;
  }
}

void add_missing_parameter_note(IndexTable& index, bool should_reweight) {
  std::vector<std::string> names;
  std::size_t count = 0;
  for (const WqiRecord& record : index.records) {
    count += !record.missing.empty();
    for (const std::string& name : record.missing) {
      if (!std::ranges::contains(names, name)) names.push_back(name);
    }
  }
  if (count == 0) return;
  index.notes.push_back(make_diagnostic(
      {"index_parameters_missing",
       "A parameter is missing in {count} of {lines}: {parameters}. {consequence}"},
      {{"count", count},
       {"lines", format_count(index.records.size(), "line")},
       {"parameters", join(names)},
       {"consequence",
        should_reweight
            ? "The index there rests on the others."
            : "What lacks one has no index; --reweight computes it from the others."}}));
}

}  // namespace

IndexTable compute_index(const WqiOptions& options) {
  if (options.index_name.empty())
    throw_input_error("An index is needed. Add --index with one of: {}.",
                      join(features::index_names));
  std::vector<Diagnostic> notes;
  const dataset::Dataset dataset(options, notes);
  const table::Table& table = dataset.table;
  IndexTable index{options.index_name, resolve_period(options, table),
                   join(map_to_vector(options.data, dataset::get_file_name)), table.checksum,
                   *water::find_grade_scale(options.index_name)};
  index.notes = table.notes;
  index.notes.append_range(notes);
  const WqiFunction compute_record =
      (index.name == "ccme" ? make_ccme_function : make_weighted_function)(table, options, index);
  const std::vector<std::vector<RowIndex>> rows_by_station =
      dataset.stations.partition_rows(dataset.rows);
  std::vector<std::vector<WqiRecord>> records_by_station(rows_by_station.size());
  parallel_for(rows_by_station.size(), [&](std::size_t i) {
    add_station_records(rows_by_station[i], dataset, compute_record, index.period,
                        records_by_station[i]);
  });
  for (std::vector<WqiRecord>& records : records_by_station)
    std::ranges::move(records, std::back_inserter(index.records));
  add_missing_parameter_note(index, options.index.reweight);
  return index;
}

}  // namespace thalweg::wqi
