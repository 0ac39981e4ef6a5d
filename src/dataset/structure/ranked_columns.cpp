#include "dataset/structure/ranked_columns.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "features/preprocess/feature_encoder.hpp"
#include "stats/statistics.hpp"

namespace thalweg::dataset {

std::vector<double> compute_scaled_ranks(const table::Column& column,
                                         std::span<const RowIndex> rows) {
  std::vector<double> values =
      column.type == table::ColumnType::number
          ? map_to_vector(rows, [&](RowIndex row) { return column.get_measurement(row).low; })
          : features::FeatureEncoder::fit(column, rows).encode(column, rows);
  const std::vector<double> non_missing_ranks = stats::compute_ranks(stats::drop_missing(values));
  for (auto rank = non_missing_ranks.begin(); double& value : values) {
    if (!std::isnan(value)) value = (*rank++ + 0.5) / non_missing_ranks.size();
  }
  return values;
}

std::vector<std::vector<double>> rank_measurements(Columns columns,
                                                   std::span<const RowIndex> rows) {
  constexpr std::size_t max_column_count = 30;
  std::erase_if(columns, [](const table::Column* column) {
    return column->type != table::ColumnType::number ||
           column->role != table::ColumnRole::measurement;
  });
  sort_by_header(columns);
  truncate_to(columns, max_column_count);
  std::vector<std::vector<double>> ranked(columns.size());
  parallel_for_isolated(
      columns.size(), [&](std::size_t i) { ranked[i] = compute_scaled_ranks(*columns[i], rows); });
  std::erase_if(ranked, [](const std::vector<double>& values) {
    return !(stats::Moments::compute(stats::drop_missing(values)).sum_squared_deviations > 0);
  });
  return ranked;
}

double compute_intraclass_correlation(std::span<const double> values,
                                      std::span<const std::uint32_t> group_indices) {
  constexpr double significance_level = 1e-4;
  std::vector<double> sums(std::ranges::max(group_indices) + 1), counts(sums.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    sums[group_indices[i]] += values[i];
    counts[group_indices[i]] += 1;
  }
  const std::vector<double> non_missing = stats::drop_missing(values);
  const auto [mean, total_squares] = stats::Moments::compute(non_missing);
  double between_squares = 0, group_count = 0;
  for (std::size_t group = 0; group < sums.size(); ++group) {
    if (counts[group] == 0) continue;
    between_squares += counts[group] * std::pow(sums[group] / counts[group] - mean, 2);
    group_count += 1;
  }
  const double within_degrees_of_freedom = non_missing.size() - group_count;
  if (group_count < 2 || within_degrees_of_freedom < 1 || !(total_squares > 0)) return 0;
  const double within_variance =
      std::max(total_squares - between_squares, 1e-12) / within_degrees_of_freedom;
  const double f_statistic = between_squares / (group_count - 1) / within_variance;
  const boost::math::fisher_f distribution(group_count - 1, within_degrees_of_freedom);
  if (cdf(complement(distribution, f_statistic)) > significance_level) return 0;
  return 1 - within_variance / (total_squares / (non_missing.size() - 1));
}

}  // namespace thalweg::dataset
