#include "analyses/study/run/excluded_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"
#include "table/time.hpp"

namespace thalweg::study {
namespace {

constexpr double min_important_correlation = 0.5;
// Under independence, correlation * sqrt(n - 1) is close to standard normal.
constexpr double min_correlation_z_score = 3;

// Returns a --where condition that selects `measured_rows`: by date if the column has been measured
// in most rows since its first value, and otherwise by the presence of a value.
std::string make_row_filter(const AnalysisPlan& plan, const table::Column& column,
                            std::span<const RowIndex> measured_rows) {
  if (const table::Column* time = plan.config.dataset.time) {
    const double start = time->values[measured_rows.front()];
    const std::size_t later_row_count =
        std::ranges::count_if(plan.rows, [&](RowIndex row) { return time->values[row] >= start; });
    if (later_row_count > 0 && 2 * measured_rows.size() >= later_row_count) {
      constexpr std::size_t date_length = 10;
      return fmt::format("{}>={}", dataset::get_display_name(plan.config.table(), *time),
                         table::format_time(start).substr(0, date_length));
    }
  }
  const double min_value = std::ranges::min(gather(column.values, measured_rows));
  return fmt::format("{}>={}", dataset::get_display_name(plan.config.table(), column),
                     std::min(0.0, std::floor(min_value)));
}

std::optional<ExcludedInput> assess_excluded_column(const AnalysisPlan& plan,
                                                    const table::Column& column, bool is_sparse) {
  // A lag or window is reported through the column that it was computed from.
  if (column.type != table::ColumnType::number ||
      &plan.config.dataset.temporal_features.get_parent(column) != &column)
    return {};
  const std::vector<RowIndex> rows =
      filter_to_vector(plan.rows, [&](RowIndex row) { return !std::isnan(column.values[row]); });
  if (rows.size() < 2) return {};
  const double spearman =
      stats::compute_correlation(stats::compute_ranks(gather(column.values, rows)),
                                 stats::compute_ranks(plan.task.get_targets(rows)));
  const double threshold =
      std::max(min_important_correlation, min_correlation_z_score / std::sqrt(rows.size() - 1));
  if (std::isnan(spearman) || std::abs(spearman) < threshold) return {};
  return ExcludedInput{.column = column.header,
                       .reason = std::ranges::find(plan.features.excluded_columns, column.header,
                                                   &ExcludedColumn::column)
                                     ->reason,
                       .cause = is_sparse ? "sparse" : "leakage",
                       .correlation = spearman,
                       .sample_count = rows.size(),
                       .row_filter = is_sparse ? make_row_filter(plan, column, rows) : ""};
}

}  // namespace

std::vector<ExcludedInput> find_important_excluded_inputs(const AnalysisPlan& plan) {
  std::vector<ExcludedInput> inputs;
  for (const bool is_sparse : {true, false}) {
    for (const table::Column* column : is_sparse ? plan.features.sparse : plan.features.leaking) {
      if (const std::optional input = assess_excluded_column(plan, *column, is_sparse))
        inputs.push_back(*input);
    }
  }
  std::ranges::stable_sort(inputs, std::greater{},
                           [](const ExcludedInput& input) { return std::abs(input.correlation); });
  return inputs;
}

}  // namespace thalweg::study
