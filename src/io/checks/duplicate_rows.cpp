#include "io/checks/duplicate_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "base/names/label.hpp"
#include "base/random.hpp"
#include "base/sequence.hpp"

namespace thalweg::io {
namespace {

// Returns a hash for each of `rows`. Labels are normalized before hashing.
std::vector<std::uint64_t> hash_column_cells(const table::Column& column,
                                             std::span<const RowIndex> rows) {
  const auto label_hashes = map_to_vector(column.labels, [](const std::string& label) {
    return Random(0).derive_stream(normalize_label(label)).next();
  });
  const auto get_bits = [](double value) {
    return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0);
  };
  return map_to_vector(rows, [&](RowIndex row) {
    const Measurement cell = column.get_measurement(row);
    return !label_hashes.empty() && cell.is_detected()
               ? label_hashes[static_cast<std::size_t>(cell.low)]
               : Random(get_bits(cell.low)).derive_stream(get_bits(cell.high)).next();
  });
}

// Returns the probability that a row matches all the values by chance. One column may be derived
// from the others, so the lowest frequency is ignored. If `time_frequency` is NaN, the two lowest
// are.
double estimate_match_probability(double time_frequency, std::vector<double> other_frequencies) {
  std::ranges::sort(other_frequencies);
  return std::ranges::fold_left(
      other_frequencies | std::views::drop(std::isnan(time_frequency) ? 2 : 1),
      std::fmin(time_frequency, 1), std::multiplies());
}

}  // namespace

std::vector<RowIndex> find_duplicate_rows(std::vector<const table::Column*> columns,
                                          std::span<const RowIndex> rows,
                                          bool excludes_chance_matches) {
  constexpr double max_chance_match_count = 0.01;
  std::erase_if(columns, [](const table::Column* column) {
    return column->role == table::ColumnRole::identifier;
  });
  std::vector<std::pair<std::uint64_t, RowIndex>> hashes(rows.size());
  for (const table::Column* column : columns) {
    const std::vector<std::uint64_t> cells = hash_column_cells(*column, rows);
    for (RowIndex i = 0; i < rows.size(); ++i)
      hashes[i] = {Random(hashes[i].first ^ cells[i]).next(), i};
  }
  std::ranges::sort(hashes);
  std::vector<RowIndex> duplicates;
  for (std::size_t i = 1; i < hashes.size(); ++i) {
    if (hashes[i].first == hashes[i - 1].first) duplicates.push_back(hashes[i].second);
  }
  std::ranges::sort(duplicates, {}, [&](RowIndex i) { return rows[i]; });
  if (duplicates.empty() || !excludes_chance_matches) return gather(rows, duplicates);
  // For each duplicate, the fraction of rows that share its time, and its value in each other
  // column.
  std::vector<double> time_frequencies(duplicates.size(), missing_value);
  std::vector<std::vector<double>> other_frequencies(duplicates.size());
  for (const table::Column* column : columns) {
    const std::vector<std::uint64_t> cells = hash_column_cells(*column, rows);
    std::unordered_map<std::uint64_t, double> frequencies;
    for (const RowIndex duplicate : duplicates) frequencies[cells[duplicate]] = 0;
    for (const std::uint64_t cell : cells) {
      if (const auto entry = frequencies.find(cell); entry != frequencies.end())
        entry->second += 1.0 / rows.size();
    }
    for (std::size_t i = 0; i < duplicates.size(); ++i) {
      const double frequency = frequencies[cells[duplicates[i]]];
      if (column->type == table::ColumnType::time)
        time_frequencies[i] = std::fmin(time_frequencies[i], frequency);
      else
        other_frequencies[i].push_back(frequency);
    }
  }
  const auto unlikely_matches =
      filter_to_vector(make_indices(duplicates.size()), [&](std::size_t i) {
        return rows.size() * estimate_match_probability(time_frequencies[i],
                                                        std::move(other_frequencies[i])) <
               max_chance_match_count;
      });
  // If most matches are unlikely by chance, the table was entered twice, so all are duplicates.
  return gather(rows, 2 * unlikely_matches.size() > duplicates.size()
                          ? duplicates
                          : gather(duplicates, unlikely_matches));
}

}  // namespace thalweg::io
