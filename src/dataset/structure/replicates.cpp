#include "dataset/structure/replicates.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "dataset/structure/ranked_columns.hpp"
#include "stats/statistics.hpp"

namespace thalweg::dataset {
namespace {

using RankedColumns = std::vector<std::vector<double>>;
using IndexPairs = std::vector<std::pair<RowIndex, RowIndex>>;

// Links the rows that have the same labels in `key_columns`, if there are at least
// `min_group_count` groups and their median intraclass correlation is at least `min_correlation`.
IndexPairs link_by_key(const Dataset& dataset, const Columns& key_columns,
                       std::span<const RowIndex> rows, const RankedColumns& ranked) {
  constexpr std::size_t min_group_count = 10;
  constexpr double min_correlation = 0.5;
  const table::RowGroups groups(dataset.table.row_count(), key_columns);
  std::vector<std::uint32_t> group_indices(rows.size());
  std::vector<std::optional<RowIndex>> first_members(groups.names.size());
  IndexPairs links;
  for (RowIndex i = 0; i < rows.size(); ++i) {
    std::optional<RowIndex>& first = first_members[groups.group_indices[rows[i]]];
    if (!first || groups.get_name(rows[i]).empty()) first = i;
    group_indices[i] = *first;
    if (*first != i) links.emplace_back(*first, i);
  }
  if (links.empty() || rows.size() - links.size() < min_group_count) return {};
  const auto correlations = map_to_vector(ranked, [&](const std::vector<double>& values) {
    return compute_intraclass_correlation(values, group_indices);
  });
  return stats::compute_sample_quantile(correlations, 0.5) >= min_correlation ? links
                                                                              : IndexPairs();
}

// Returns the mean squared rank difference, or NaN if fewer than 3 columns have values in both
// rows.
double compute_squared_distance(const RankedColumns& ranked, RowIndex first, RowIndex second) {
  double sum_of_squares = 0, count = 0;
  for (const std::vector<double>& values : ranked) {
    const double difference = values[first] - values[second];
    sum_of_squares += std::isnan(difference) ? 0 : difference * difference;
    count += !std::isnan(difference);
  }
  return count >= 3 ? sum_of_squares / count : missing_value;
}

// Links the rows whose distance is under 0.2 times the distance to the 12th nearest neighbour. Any
// smooth distribution has at least as many ratios from 0.2 to 0.4 as under 0.2, so an excess under
// 0.2 indicates replicates. In a large table, only rows within `radius` in the file are compared.
IndexPairs link_by_distance(const RankedColumns& ranked) {
  constexpr std::size_t neighbour_rank = 12, max_comparison_count = 30'000'000, min_row_count = 10;
  constexpr double max_squared_ratio = 0.2 * 0.2;
  const std::size_t row_count = ranked.front().size(),
                    radius = std::max(max_comparison_count / (row_count * ranked.size()),
                                      2 * neighbour_rank);
  std::vector<double> nearest_ratios(row_count, missing_value);
  std::vector<IndexPairs> links(row_count);
  parallel_for_blocks(row_count, 256, [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<double, RowIndex>> neighbours;
    for (RowIndex row = begin; row < end; ++row) {
      neighbours.clear();
      for (RowIndex other = row - std::min<std::size_t>(row, radius);
           other < std::min(row + radius, row_count); ++other) {
        const double distance = compute_squared_distance(ranked, row, other);
        if (other != row && !std::isnan(distance)) neighbours.emplace_back(distance, other);
      }
      if (neighbours.size() < neighbour_rank) continue;
      std::ranges::partial_sort(neighbours, neighbours.begin() + neighbour_rank);
      const double reference = neighbours[neighbour_rank - 1].first;
      nearest_ratios[row] = stats::divide_or_nan(neighbours.front().first, reference);
      for (std::size_t i = 0; neighbours[i].first < max_squared_ratio * reference; ++i)
        links[row].emplace_back(row, neighbours[i].second);
    }
  });
  const auto count_below = [&](double bound) -> std::size_t {
    return std::ranges::count_if(nearest_ratios, [&](double value) { return value < bound; });
  };
  const std::size_t close_count = count_below(max_squared_ratio);
  if (close_count < min_row_count || 2 * close_count <= count_below(4 * max_squared_ratio))
    return {};
  return {std::from_range, links | std::views::join};
}

}  // namespace

std::vector<RowIndex> find_replicates(const Dataset& dataset) {
  std::vector<RowIndex> rows = dataset.rows;
  std::ranges::sort(rows);
  const Columns columns = dataset.get_source_columns();
  const RankedColumns ranked = rank_measurements(columns, rows);
  if (ranked.empty()) return {};
  IndexPairs links = link_by_distance(ranked);
  for (const table::Column* column : columns) {
    if (column->role == table::ColumnRole::identifier &&
        !std::ranges::contains(dataset.station_columns, column))
      links.append_range(link_by_key(dataset, {column}, rows, ranked));
  }
  if (dataset.time != nullptr) {
    Columns key_columns = dataset.station_columns;
    key_columns.push_back(dataset.time);
    links.append_range(link_by_key(dataset, key_columns, rows, ranked));
  }
  if (links.empty()) return {};
  // A union-find forest in which each root is its set's first row.
  std::vector<RowIndex> parents = make_indices(dataset.table.row_count());
  const auto find_root = [&](RowIndex row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  for (const auto& [first, second] : links) {
    const auto [low, high] = std::minmax({find_root(rows[first]), find_root(rows[second])});
    parents[high] = low;
  }
  return map_to_vector(make_indices(parents.size()), find_root);
}

}  // namespace thalweg::dataset
