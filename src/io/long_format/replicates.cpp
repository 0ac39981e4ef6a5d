#include "io/long_format/replicates.hpp"

#include <algorithm>
#include <unordered_set>

#include "water/range_check.hpp"

namespace thalweg::io {
namespace {

struct ResultEntry {
  RowIndex sample, row;
  const Series::Batch* batch;
};

// Returns the results of `series`, sorted by sample. A result repeated in another unit is not a
// replicate, and is skipped.
std::vector<ResultEntry> collect_result_entries(const Series& series, const StringColumn& results,
                                                const RowGrouping& samples,
                                                TokenCounter& repeated_units) {
  std::vector<ResultEntry> entries;
  std::unordered_set<RowIndex> reported_samples;
  for (const Series::Batch& batch : series.batches) {
    const std::size_t batch_start = entries.size();
    for (const RowIndex row : batch.rows) {
      if (results[row].empty()) continue;
      if (!batch.conversion.is_identity() && reported_samples.contains(samples.group_by_row[row])) {
        repeated_units.add(batch.unit);
      } else {
        entries.push_back({samples.group_by_row[row], row, &batch});
      }
    }
    if (&batch == &series.batches.back()) break;
    for (std::size_t i = batch_start; i < entries.size(); ++i)
      reported_samples.insert(entries[i].sample);
  }
  std::ranges::stable_sort(entries, {}, &ResultEntry::sample);
  return entries;
}

// Returns a right-censored result if there is one, since averaging would hide it. Otherwise returns
// the mean of the detected results, or the lowest limit if there are none.
Measurement merge_replicates(const table::Column& results, RowIndex begin, RowIndex end) {
  Measurement merged;
  double sum = 0, detected_count = 0;
  for (RowIndex row = begin; row < end; ++row) {
    const Measurement result = results.get_measurement(row);
    if (result.is_above_limit() ||
        (result.is_detected() && results.type != table::ColumnType::number))
      return result;
    if (result.is_detected()) {
      sum += result.low;
      ++detected_count;
    } else if (result.is_censored() && (std::isnan(merged.high) || result.high < merged.high)) {
      merged = result;
    }
  }
  if (detected_count == 0) return merged;
  return Measurement::exactly(detected_count == 1 ? sum
                                                  : water::round_off_noise(sum / detected_count));
}

table::Column reduce_by_sample(const table::Column& results, std::span<const ResultEntry> entries,
                               std::size_t sample_count) {
  table::Column column = results;
  column.values.clear();
  column.censored.clear();
  for (RowIndex begin = 0, end = 0; begin < entries.size(); begin = end) {
    while (end < entries.size() && entries[end].sample == entries[begin].sample) ++end;
    column.values.resize(entries[begin].sample, missing_value);
    column.push_back(merge_replicates(results, begin, end));
  }
  column.values.resize(sample_count, missing_value);
  for (table::UnreadableCell& cell : column.unreadable) cell.row = entries[cell.row].sample;
  return column;
}

void convert_result_units(table::Column& results, std::span<const ResultEntry> entries,
                          std::vector<Diagnostic>& notes) {
  if (results.type != table::ColumnType::number) return;
  TokenCounter converted;
  for (RowIndex row = 0; row < entries.size(); ++row) {
    results.values[row] = entries[row].batch->conversion(results.values[row]);
    if (!entries[row].batch->conversion.is_identity()) converted.add(entries[row].batch->unit);
  }
  for (table::CensoredCell& cell : results.censored)
    cell.interval = entries[cell.row].batch->conversion(cell.interval);
  converted.report({"converted_result_units", "\"{column}\": converted results from: {counts}."},
                   notes, {{"column", results.header}});
}

}  // namespace

AggregatedSeries aggregate_replicates(const Series& series, const StringColumn& results,
                                      const RowGrouping& samples, ColumnParser parser) {
  AggregatedSeries aggregated;
  TokenCounter repeated_units, dropped_limits;
  const std::vector<ResultEntry> entries =
      collect_result_entries(series, results, samples, repeated_units);
  Field field = make_field(series.name, series.batches[0].unit);
  if (!series.code.empty()) field.aliases.push_back(series.code);
  std::vector<std::uint32_t> file_rows;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::string_view cell = results[entries[i].row];
    if (entries[i].batch->drops_limits) {
      dropped_limits.add(entries[i].batch->unit);
      cell = cell.starts_with('<') ? "ND" : "";
    }
    field.cells.set_cell(i, cell);
    file_rows.push_back(parser.file_rows[entries[i].row]);
    aggregated.replicate_count += i > 0 && entries[i].sample == entries[i - 1].sample ? 1 : 0;
  }
  parser.file_rows = file_rows;
  table::Column column = parser.parse_field(field, aggregated.diagnostics);
  column.raw_stats = reduce_by_sample(column, entries, samples.count).compute_stats();

  std::vector<Diagnostic>& notes = aggregated.diagnostics.notes;
  repeated_units.report(
      {"results_in_several_units",
       "\"{column}\": passed over results that the same sample also has in: {counts}."},
      notes, {{"column", column.header}});
  dropped_limits.report({"unconvertible_limits",
                         "\"{column}\": ignored limits in units that do not convert: {counts}."},
                        notes, {{"column", column.header}});
  convert_result_units(column, entries, notes);
  // The range check precedes the merge, so that an impossible replicate does not corrupt the mean.
  if (auto note = water::mask_out_of_range_values(column, file_rows)) notes.push_back(*note);
  aggregated.column = reduce_by_sample(column, entries, samples.count);
  return aggregated;
}

}  // namespace thalweg::io
