#include "io/checks/duplicates.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/checks/duplicate_rows.hpp"
#include "io/token_counter.hpp"

namespace thalweg::io {
namespace {

using RowHash = std::uint64_t;
using ColumnList = std::vector<const table::Column*>;

// Tables are compared on about this many rows, sampled by content so that copies give the same
// rows.
constexpr std::size_t probe_row_count = 2000;

RowHash mix_hash(RowHash hash, RowHash value) {
  return std::rotl((hash ^ value) * 0x9e3779b97f4a7c15, 29);
}

RowHash hash_number(double value) { return std::isnan(value) ? 1 : std::bit_cast<RowHash>(value); }

RowHash hash_cells(std::span<const table::Column* const> columns, RowIndex row) {
  RowHash hash = 0;
  for (const table::Column* column : columns) {
    const double value = column->values[row];
    hash = mix_hash(hash, std::isnan(value) || !column->labels.empty()
                              ? std::hash<std::string>{}(column->format_cell(row))
                              : hash_number(value));
  }
  return hash;
}

bool is_measured_number(const table::Column& column) {
  return column.type == table::ColumnType::number && column.role == table::ColumnRole::measurement;
}

ColumnList select_columns(const table::Table& table, auto predicate) {
  ColumnList columns;
  for (const table::Column& column : table.columns) {
    if (predicate(column)) columns.push_back(&column);
  }
  return columns;
}

// Returns about one row in `stride`, by a hash of the first three `columns`. Equal rows are either
// all selected or all omitted.
std::vector<RowIndex> sample_rows_by_content(std::size_t row_count, const ColumnList& columns,
                                             std::size_t stride) {
  const auto first_columns = std::span(columns).first(std::min<std::size_t>(columns.size(), 3));
  const RowHash mask = std::bit_ceil(stride) - 1;
  std::vector<RowIndex> rows;
  for (RowIndex row = 0; row < row_count; ++row) {
    RowHash hash = 0;
    for (const table::Column* column : first_columns)
      hash = mix_hash(hash, hash_number(column->values[row]));
    if ((mix_hash(hash, hash >> 32) & mask) == 0) rows.push_back(row);
  }
  return rows;
}

// `values` hashes a row's measurements. `sample` also includes its time and station.
struct SampleHash {
  RowHash values, sample;
};

// Returns hashes for about one row in `stride`. The row index replaces the time if `table` has
// none. Omits rows with no measurement.
std::vector<SampleHash> hash_samples(const table::Table& table,
                                     const std::set<std::string>& headers, std::size_t stride) {
  ColumnList values = select_columns(table, [&](const table::Column& column) {
    return is_measured_number(column) && headers.contains(normalize_name(column.header));
  });
  std::ranges::sort(values, {},
                    [](const table::Column* column) { return normalize_name(column->header); });
  const ColumnList keys = select_columns(table, [&](const table::Column& column) {
    return &column == table.find_time_column() || column.role == table::ColumnRole::station;
  });
  std::vector<SampleHash> hashes;
  for (const RowIndex row : sample_rows_by_content(table.row_count(), values, stride)) {
    const auto is_missing = [row](const table::Column* column) {
      return std::isnan(column->values[row]);
    };
    if (std::ranges::all_of(values, is_missing)) continue;
    RowHash key = table.find_time_column() != nullptr ? 0 : row;
    for (const table::Column* column : keys) key += hash_cells({&column, 1}, row);
    const RowHash hash = hash_cells(values, row);
    hashes.push_back({hash, mix_hash(hash, key)});
  }
  return hashes;
}

// Returns the fraction of the distinct measurements in `samples` whose every row is in `others`.
// Counting rows instead would make two rain gauges copies for their shared zeros.
double get_contained_fraction(std::span<const SampleHash> samples,
                              std::span<const SampleHash> others) {
  constexpr std::size_t min_distinct_count = 4;
  std::unordered_set<RowHash> other_samples, distinct_values, unmatched_values;
  for (const SampleHash& other : others) other_samples.insert(other.sample);
  for (const SampleHash& hash : samples) {
    distinct_values.insert(hash.values);
    if (!other_samples.contains(hash.sample)) unmatched_values.insert(hash.values);
  }
  if (distinct_values.size() < min_distinct_count) return 0;
  return 1 - static_cast<double>(unmatched_values.size()) / distinct_values.size();
}

std::set<std::string> find_shared_measurements(std::span<const table::Table> tables) {
  std::map<std::string, std::size_t> counts;
  for (const table::Table& table : tables) {
    for (const table::Column* column : select_columns(table, is_measured_number))
      ++counts[normalize_name(column->header)];
  }
  std::set<std::string> headers;
  for (const auto& [header, count] : counts) {
    if (count == tables.size()) headers.insert(header);
  }
  return headers;
}

// Returns the pairs of an earlier and a later table in which most probed rows of one recur.
std::vector<std::pair<std::size_t, std::size_t>> find_overlapping_tables(
    std::span<const table::Table> tables, const std::set<std::string>& headers) {
  const std::size_t stride =
      std::ranges::max(map_to_vector(tables, &table::Table::row_count)) / probe_row_count + 1;
  std::unordered_map<RowHash, std::size_t> first_table_by_sample;
  std::vector<std::size_t> sizes;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t later = 0; later < tables.size(); ++later) {
    const std::vector<SampleHash> hashes = hash_samples(tables[later], headers, stride);
    sizes.push_back(hashes.size());
    std::map<std::size_t, std::size_t> shared_counts;
    for (const SampleHash& hash : hashes)
      ++shared_counts[first_table_by_sample.try_emplace(hash.sample, later).first->second];
    for (const auto& [earlier, count] : shared_counts) {
      if (earlier != later && 2 * count > std::min(sizes[earlier], sizes[later]))
        pairs.emplace_back(earlier, later);
    }
  }
  return pairs;
}

// Returns all columns except identifiers, which a copy may renumber, with times and measurements
// first.
ColumnList get_compared_columns(const table::Table& table) {
  ColumnList columns = select_columns(table, [](const table::Column& column) {
    return column.role != table::ColumnRole::identifier;
  });
  std::ranges::stable_partition(columns, [](const table::Column* column) {
    return column->type == table::ColumnType::time || is_measured_number(*column);
  });
  return columns;
}

void drop_duplicate_rows(table::Table& table) {
  const std::vector<RowIndex> rows = make_indices(table.row_count());
  std::vector<RowIndex> kept;
  std::ranges::set_difference(rows, find_duplicate_rows(get_compared_columns(table), rows, false),
                              std::back_inserter(kept));
  if (kept.size() == table.row_count()) return;
  table.notes.push_back(
      make_diagnostic({"duplicate_rows", "Left out {rows} that repeat an earlier row exactly."},
                      {{"rows", format_count(table.row_count() - kept.size(), "row")}}));
  table.keep_rows(kept);
}

}  // namespace

void remove_copied_tables(std::vector<table::Table>& tables, const ReadOptions& options,
                          std::vector<Diagnostic>& notes) {
  if (tables.size() < 2 || options.duplicates != "auto") return;
  const std::set<std::string> headers = find_shared_measurements(tables);
  std::set<std::size_t> copies;
  for (const auto& [earlier, later] : find_overlapping_tables(tables, headers)) {
    if (copies.contains(earlier) || copies.contains(later)) continue;
    const table::Table &first = tables[earlier], &second = tables[later];
    const auto first_hashes = hash_samples(first, headers, 1),
               second_hashes = hash_samples(second, headers, 1);
    const double first_fraction = get_contained_fraction(first_hashes, second_hashes),
                 second_fraction = get_contained_fraction(second_hashes, first_hashes);
    if (std::max(first_fraction, second_fraction) <= 0.5) continue;
    if (first_fraction < 1 && second_fraction < 1) {
      constexpr DiagnosticKind overlapping_tables{
          "overlapping_tables",
          "{first_source} and {second_source} have most of their samples in common, but not all. "
          "If one is a revision of the other, read only that one (--sheet chooses in a workbook). "
          "If they overlap, pass --duplicates drop."};
      throw_input_error(overlapping_tables,
                        {{"first_source", first.source}, {"second_source", second.source}});
    }
    const bool drops_first = first_fraction == 1 &&
                             (second_fraction < 1 || second.columns.size() > first.columns.size());
    copies.insert(drops_first ? earlier : later);
    notes.push_back(
        make_diagnostic({"contained_table",
                         "Passed over {source}, since its samples are all in {containing_source}."},
                        {{"source", (drops_first ? first : second).source},
                         {"containing_source", (drops_first ? second : first).source}}));
  }
  std::vector<table::Table> kept;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (!copies.contains(i)) kept.push_back(std::move(tables[i]));
  }
  tables = std::move(kept);
}

void resolve_duplicate_rows(table::Table& table, const ReadOptions& options) {
  if (options.duplicates == "drop") drop_duplicate_rows(table);
  // Fewer measurement columns than `min_column_count` can match by chance.
  const std::ptrdiff_t min_column_count = table.find_time_column() != nullptr ? 2 : 4;
  constexpr std::size_t min_pair_count = 5;
  if (options.duplicates != "auto" ||
      std::ranges::count_if(table.columns, is_measured_number) < min_column_count)
    return;
  const ColumnList columns = get_compared_columns(table);
  std::vector<RowIndex> sampled_rows = sample_rows_by_content(
      table.row_count(), columns, table.row_count() * columns.size() / (10 * probe_row_count) + 1);
  std::unordered_map<RowHash, std::vector<RowIndex>> rows_by_hash;
  for (const RowIndex row : sampled_rows) rows_by_hash[hash_cells(columns, row)].push_back(row);
  const auto find_origin = [&](RowIndex row) {
    return std::ranges::upper_bound(table.origins, row, {}, &table::RowOrigin::first_row);
  };
  // `remove_copied_tables` has already handled copies across sheets and files, with more evidence.
  const std::size_t pair_count = std::ranges::count_if(rows_by_hash, [&](const auto& entry) {
    const std::vector<RowIndex>& rows = entry.second;
    return rows.size() == 2 && find_origin(rows[0]) == find_origin(rows[1]);
  });
  if (pair_count >= min_pair_count && 2 * pair_count > rows_by_hash.size())
    drop_duplicate_rows(table);
}

}  // namespace thalweg::io
