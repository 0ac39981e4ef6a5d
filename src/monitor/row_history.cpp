#include "monitor/row_history.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/sequence.hpp"
#include "features/temporal/timeline.hpp"
#include "monitor/sample_reader.hpp"

namespace thalweg::monitor {
namespace {

// A station's current time is the earliest among this many of its last rows, so that one wrong
// timestamp does not evict its history.
constexpr std::size_t clock_row_count = 8;

// Only the labels that `appended` uses are copied.
void append_cells(table::Column& column, const table::Column& appended) {
  std::unordered_map<std::string, double> index_by_label;
  for (const std::string& label : column.labels)
    index_by_label.emplace(label, index_by_label.size());
  for (RowIndex row = 0; row < appended.values.size(); ++row) {
    if (appended.labels.empty() || std::isnan(appended.values[row])) {
      column.push_back(appended.get_measurement(row));
      continue;
    }
    const auto [entry, is_new] =
        index_by_label.try_emplace(appended.format_cell(row), index_by_label.size());
    if (is_new) column.labels.push_back(entry->first);
    column.values.push_back(entry->second);
  }
}

void append_rows(table::Table& table, const table::Table& appended) {
  for (const table::Column& column : appended.columns) {
    if (column.role == table::ColumnRole::identifier) continue;
    auto destination = std::ranges::find_if(table.columns, [&](const table::Column& existing) {
      return column.type == table::ColumnType::time ? existing.type == table::ColumnType::time
                                                    : existing.header == column.header;
    });
    if (destination == table.columns.end()) {
      destination =
          table.columns.insert(destination, {column.header,
                                             column.name,
                                             column.unit,
                                             {},
                                             column.type,
                                             column.role,
                                             std::vector(table.row_count(), missing_value)});
    }
    append_cells(*destination, column);
  }
  table.source = appended.source;
  table.file_rows.append_range(appended.file_rows);
  for (table::Column& column : table.columns)
    column.values.resize(table.row_count(), missing_value);
}

// The state of one station during a backward scan of the history.
struct StationScanState {
  std::size_t row_count = 0;
  double current_time = HUGE_VAL;
  std::vector<bool> has_older;  // Per column: a value older than the lookback was kept.
};

}  // namespace

table::Table RowHistory::compute_temporal_features(const table::Table& samples) const {
  if (schema_.lookback_seconds == 0) return add_self_joined_features(models_, schema_, samples);
  table::Table combined = history_;
  append_rows(combined, samples);
  combined = add_self_joined_features(models_, schema_, std::move(combined));
  combined.keep_rows(
      map_to_vector(make_indices(samples.row_count()),
                    [&](RowIndex row) -> RowIndex { return history_.row_count() + row; }));
  return combined;
}

// Returns the rows within the lookback, and each column's last value before it. That value is a
// forecast target's last known result, and shows that the history is long enough to fill a window.
std::vector<RowIndex> RowHistory::find_rows_to_keep() const {
  const features::Timeline timeline = features::Timeline::from_table(history_, schema_.stations);
  std::unordered_map<std::uint32_t, StationScanState> stations;
  std::vector<RowIndex> rows;
  for (RowIndex row = history_.row_count(); row-- > 0 && rows.size() < max_row_count;) {
    const double time = timeline.times[row];
    if (std::isnan(time)) continue;
    StationScanState& station = stations[timeline.stations[row]];
    station.has_older.resize(history_.columns.size());
    if (station.row_count++ < clock_row_count)
      station.current_time = std::min(station.current_time, time);
    const bool is_in_lookback = time >= station.current_time - schema_.lookback_seconds;
    bool is_needed = is_in_lookback;
    for (std::size_t i = 0; !is_in_lookback && i < history_.columns.size(); ++i) {
      if (station.has_older[i] || history_.columns[i].get_measurement(row).is_missing()) continue;
      station.has_older[i] = is_needed = true;
    }
    if (is_needed) rows.push_back(row);
  }
  std::ranges::reverse(rows);
  return rows;
}

void RowHistory::append(const table::Table& samples) {
  if (schema_.lookback_seconds == 0) return;
  append_rows(history_, samples);
  if (history_.row_count() < row_count_after_trim_ + row_count_after_trim_ / 4 + clock_row_count)
    return;
  history_.keep_rows(find_rows_to_keep());
  table::Table compacted;
  append_rows(compacted, history_);
  history_ = std::move(compacted);
  row_count_after_trim_ = history_.row_count();
}

}  // namespace thalweg::monitor
