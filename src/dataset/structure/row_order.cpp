#include "dataset/structure/row_order.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/sequence.hpp"
#include "dataset/structure/ranked_columns.hpp"
#include "stats/statistics.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::dataset {
namespace {

// Returns whether each label of `column` occupies about one run of consecutive rows.
bool is_block_column(const table::Column& column, std::span<const RowIndex> rows) {
  if (column.type != table::ColumnType::category) return false;
  std::vector<double> runs = stats::drop_missing(gather(column.values, rows));
  runs.erase(std::ranges::unique(runs).begin(), runs.end());
  return 2 * runs.size() <= 3 * std::set(runs.begin(), runs.end()).size();
}

bool is_sorted_by(const table::Column& column, std::span<const RowIndex> rows) {
  const std::vector<double> values = stats::drop_missing(gather(column.values, rows));
  return 2 * values.size() > rows.size() && values.front() != values.back() &&
         (std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater()));
}

// Returns false if the table is sorted by a measurement, or most rows have distinct coordinates.
bool may_be_series(const Columns& columns, const Columns& targets, std::span<const RowIndex> rows) {
  return std::ranges::none_of(columns, [&](const table::Column* column) {
    if (column->role == table::ColumnRole::coordinate) {
      const std::vector<double> values = stats::drop_missing(gather(column->values, rows));
      return 2 * std::set(values.begin(), values.end()).size() > rows.size();
    }
    return is_sorted_by(*column, rows) &&
           (std::ranges::contains(targets, column) ||
            water::identify_parameter(*column).determinand != nullptr);
  });
}

// Tests the autocorrelation of `values` about the mean of each series. Each of `series` holds
// indices into `values`. A lag above 1 finds stations that are interleaved, and not labelled.
bool is_autocorrelated(std::span<const double> values,
                       std::span<const std::vector<RowIndex>> series) {
  constexpr double min_autocorrelation = 0.3, min_z_score = 4;
  constexpr std::size_t max_lag = 12;
  for (std::size_t lag = 1; lag <= max_lag; ++lag) {
    std::vector<double> earlier, later;
    for (const std::vector<RowIndex>& members : series) {
      const double mean =
          stats::Moments::compute(stats::drop_missing(gather(values, members))).mean;
      for (std::size_t i = lag; i < members.size(); ++i) {
        earlier.push_back(values[members[i - lag]] - mean);
        later.push_back(values[members[i]] - mean);
        if (!std::isnan(earlier.back() + later.back())) continue;
        earlier.pop_back();
        later.pop_back();
      }
    }
    if (stats::compute_correlation(earlier, later) >=
        std::max(min_autocorrelation, min_z_score / std::sqrt(later.size())))
      return true;
  }
  return false;
}

// Returns whether `column` counts days, hours or samples, and so may define a row order.
bool is_row_counter(const table::Column& column, std::span<const RowIndex> rows) {
  constexpr std::size_t max_day_of_month = 31;
  if (column.type != table::ColumnType::number ||
      (column.role != table::ColumnRole::time && column.role != table::ColumnRole::identifier))
    return false;
  const std::vector<double> values = stats::drop_missing(gather(column.values, rows));
  return values.size() == rows.size() &&
         std::set(values.begin(), values.end()).size() >
             std::max<std::size_t>(rows.size() / 10, max_day_of_month);
}

}  // namespace

RowOrder RowOrder::infer(const Dataset& dataset, const Columns& targets,
                         std::span<const RowIndex> replicates) {
  std::vector<RowIndex> file_order = dataset.rows;
  std::ranges::sort(file_order);
  Columns columns = dataset.get_source_columns();
  sort_by_header(columns);
  for (const table::Column* column : columns) {
    if (!is_row_counter(*column, file_order)) continue;
    std::vector<RowIndex> rows = file_order;
    std::ranges::stable_sort(rows, {}, [&](RowIndex row) { return column->values[row]; });
    if (RowOrder order(dataset, targets, replicates, std::move(rows)); order.is_serially_dependent)
      return order;
  }
  return {dataset, targets, replicates, std::move(file_order)};
}

RowOrder::RowOrder(const Dataset& dataset, const Columns& targets,
                   std::span<const RowIndex> replicates, std::vector<RowIndex> rows)
    : positions(dataset.table.row_count(), missing_value) {
  const Columns columns = dataset.get_source_columns();
  const Columns non_target_columns = filter_to_vector(columns, [&](const table::Column* column) {
    return !std::ranges::contains(targets, column);
  });
  Columns series_columns = dataset.station_columns;
  series_columns.append_range(filter_to_vector(
      non_target_columns,
      [&](const table::Column* column) { return is_block_column(*column, rows); }));
  series = table::RowGroups(dataset.table.row_count(), series_columns);

  std::erase_if(rows, [&](RowIndex row) { return !replicates.empty() && replicates[row] != row; });
  std::vector<std::vector<RowIndex>> members(series.names.size());
  for (RowIndex i = 0; i < rows.size(); ++i) members[series.group_indices[rows[i]]].push_back(i);
  for (const std::vector<RowIndex>& indices : members) {
    for (std::size_t i = 0; i < indices.size(); ++i)
      positions[rows[indices[i]]] = (i + 0.5) / indices.size();
  }
  for (const RowIndex row : replicates.empty() ? std::span<const RowIndex>() : dataset.rows)
    positions[row] = positions[replicates[row]];

  const auto is_dependent = [&](const std::vector<double>& values) {
    return is_autocorrelated(values, members);
  };
  is_serially_dependent =
      std::ranges::any_of(targets,
                          [&](const table::Column* target) {
                            return is_dependent(compute_scaled_ranks(*target, rows));
                          }) &&
      may_be_series(columns, targets, rows) &&
      std::ranges::any_of(rank_measurements(non_target_columns, rows), is_dependent);
}

}  // namespace thalweg::dataset
