#include "io/join.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/limits.hpp"
#include "table/time_zone.hpp"

namespace thalweg::io {
namespace {

struct JoinKey {
  double instant;      // Infinite if the row has no time.
  std::string labels;  // The row's cells in the other key columns.
  std::size_t occurrence;

  auto operator<=>(const JoinKey&) const = default;
};

// Returns the normalized headers of the key columns, other than time, that all `tables` share.
std::vector<std::string> find_key_headers(std::span<const table::Table> tables) {
  const auto find_shared_headers = [&](auto is_key) {
    std::vector<std::string> headers;
    for (const table::Column& column : tables[0].columns) {
      const auto has_column = [&](const table::Table& table) {
        return std::ranges::contains(
            table.columns, normalize_name(column.header),
            [](const table::Column& other) { return normalize_name(other.header); });
      };
      if (is_key(column) && std::ranges::all_of(tables, has_column))
        headers.push_back(normalize_name(column.header));
    }
    return headers;
  };
  std::vector<std::string> headers = find_shared_headers([](const table::Column& column) {
    return column.role == table::ColumnRole::station || is_depth_header(column.header) ||
           (column.type == table::ColumnType::category && column.role == table::ColumnRole::time);
  });
  if (tables[0].find_time_column() != nullptr) return headers;
  return find_shared_headers([&](const table::Column& column) {
    return column.type != table::ColumnType::number ||
           column.role != table::ColumnRole::measurement ||
           std::ranges::contains(headers, normalize_name(column.header));
  });
}

std::vector<JoinKey> make_join_keys(const table::Table& table,
                                    std::span<const std::string> key_headers,
                                    std::optional<double> utc_offset) {
  const std::vector<double> times = table.find_time_column() != nullptr
                                        ? table::get_times_at_offset(table, utc_offset)
                                        : std::vector(table.row_count(), missing_value);
  std::vector<JoinKey> keys =
      map_to_vector(times, [](double time) { return JoinKey{std::isnan(time) ? HUGE_VAL : time}; });
  for (const std::string& header : key_headers) {
    const auto column = std::ranges::find(
        table.columns, header,
        [](const table::Column& candidate) { return normalize_name(candidate.header); });
    for (RowIndex row = 0; row < table.row_count(); ++row)
      keys[row].labels += column->format_cell(row) + '\0';
  }
  std::map<JoinKey, std::size_t> counts;
  for (JoinKey& key : keys) key.occurrence = counts[key]++;
  return keys;
}

// Copies the cells of `source` to their `target_rows` in `target`, where those are still missing.
void scatter_cells(const table::Column& source, std::span<const RowIndex> target_rows,
                   table::Column& target) {
  std::unordered_map<std::string, double> label_indices;
  for (const std::string& label : target.labels) label_indices.emplace(label, label_indices.size());
  const std::vector<double> target_labels =
      map_to_vector(source.labels, [&](const std::string& label) {
        const auto [entry, is_new] = label_indices.try_emplace(label, target.labels.size());
        if (is_new) target.labels.push_back(label);
        return entry->second;
      });
  for (RowIndex row = 0; row < source.values.size(); ++row) {
    const double value = source.values[row];
    if (std::isnan(value) || !std::isnan(target.values[target_rows[row]])) continue;
    target.values[target_rows[row]] =
        source.labels.empty() ? value : target_labels[static_cast<std::size_t>(value)];
  }
  for (const auto& [row, interval] : source.censored)
    target.censored.push_back({target_rows[row], interval});
  for (const auto& [row, text] : source.unreadable)
    target.unreadable.push_back({target_rows[row], text});
  std::ranges::stable_sort(target.censored, {}, &table::CensoredCell::row);
  std::ranges::stable_sort(target.unreadable, {}, &table::UnreadableCell::row);
}

// Adds the columns of `table` to `joined`. Sample metadata columns with equal headers are merged.
void add_joined_columns(const table::Table& table, std::span<const RowIndex> target_rows,
                        std::span<const std::string> key_headers, table::Table& joined) {
  for (const table::Column& column : table.columns) {
    const std::string header = normalize_name(column.header);
    const bool is_shared =
        column.role == table::ColumnRole::time || column.role == table::ColumnRole::coordinate ||
        column.role == table::ColumnRole::station || header == table::time_zone_header ||
        std::ranges::contains(key_headers, header);
    auto target = std::ranges::find_if(joined.columns, [&](const table::Column& other) {
      if (&column == table.find_time_column()) return &other == joined.find_time_column();
      return is_shared && other.type == column.type && normalize_name(other.header) == header;
    });
    if (target == joined.columns.end()) {
      check_shape(table.source, joined.row_count(), joined.columns.size() + 1);
      target = joined.columns.insert(target, {column.header, column.name, column.unit,
                                              column.aliases, column.type, column.role});
      target->values.assign(joined.row_count(), missing_value);
      target->raw_stats = column.raw_stats;
    }
    scatter_cells(column, target_rows, *target);
  }
}

}  // namespace

table::Table join_tables(std::vector<table::Table> tables) {
  if (tables.size() == 1) return std::move(tables[0]);
  const std::vector<std::string> key_headers = find_key_headers(tables);
  const std::optional<double> utc_offset = table::get_first_utc_offset(tables[0]);
  table::Table joined{.source = tables[0].source};
  std::map<JoinKey, RowIndex> row_by_key;  // Numbers the keys in order of appearance.
  std::vector<double> instants;
  std::vector<std::vector<RowIndex>> rows_by_table;
  for (const table::Table& table : tables) {
    std::vector<RowIndex>& rows = rows_by_table.emplace_back();
    for (JoinKey& key : make_join_keys(table, key_headers, utc_offset)) {
      const auto [entry, is_new] = row_by_key.try_emplace(std::move(key), row_by_key.size());
      if (is_new) instants.push_back(entry->first.instant);
      if (is_new) joined.file_rows.push_back(table.file_rows[rows.size()]);
      rows.push_back(entry->second);
    }
  }
  std::vector<RowIndex> order = make_indices(joined.row_count()), rank(order.size());
  std::ranges::stable_sort(order, {}, [&](RowIndex row) { return instants[row]; });
  for (RowIndex i = 0; i < order.size(); ++i) rank[order[i]] = i;
  joined.file_rows = gather(joined.file_rows, order);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    add_joined_columns(tables[i], gather(rank, rows_by_table[i]), key_headers, joined);
    for (Diagnostic& note : tables[i].notes) {
      if (!std::ranges::contains(joined.notes, note)) joined.notes.push_back(std::move(note));
    }
  }
  return joined;
}

}  // namespace thalweg::io
