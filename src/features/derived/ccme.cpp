#include "features/derived/ccme.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::features {
namespace {

// If the limit or `value` is 0, the excursion is infinite and the amplitude becomes 100.
double compute_excursion(double value, water::Range range) {
  const double limit_ratio = value > range.upper ? value / range.upper : range.lower / value;
  return limit_ratio > 1 ? limit_ratio - 1 : HUGE_VAL;
}

void add_test(Ccme::TestCounts& counts, Measurement cell, const Objective& objective) {
  if (cell.is_missing()) return;
  ++counts.test_count;
  const water::Range range = objective.range;
  const double high = std::isnan(cell.high) ? 2 * objective.encoder.default_substitute : cell.high;
  if (range.contains(cell.low) && range.contains(high)) return;
  if (cell.is_censored() && cell.low < range.upper && !(high <= range.lower)) {
    ++counts.undecided_count;
    return;
  }
  ++counts.failed_count;
  const double value = cell.is_above_limit() ? cell.low : std::midpoint(cell.low, high);
  if (!range.contains(value)) counts.excursion_sum += compute_excursion(value, range);
}

}  // namespace

Ccme::Ccme(std::span<const Objective> objectives, std::span<const RowIndex> rows)
    : Ccme(map_to_vector(objectives, [&](const Objective& objective) {
        TestCounts counts;
        for (const RowIndex row : rows)
          add_test(counts, objective.column->get_measurement(row), objective);
        return counts;
      })) {}

Ccme::Ccme(std::vector<TestCounts> counts_by_objective)
    : objective_counts(std::move(counts_by_objective)) {
  double measured_parameter_count = 0, failed_parameter_count = 0, test_count = 0, failed_count = 0,
         excursion_sum = 0;
  for (const TestCounts& counts : objective_counts) {
    measured_parameter_count += counts.test_count > 0;
    failed_parameter_count += counts.failed_count > 0;
    test_count += counts.test_count;
    failed_count += counts.failed_count;
    excursion_sum += counts.excursion_sum;
  }
  scope = 100 * stats::divide_or_nan(failed_parameter_count, measured_parameter_count);
  frequency = 100 * stats::divide_or_nan(failed_count, test_count);
  amplitude = 100 - 100 / (stats::divide_or_nan(excursion_sum, test_count) + 1);
  // The published divisor is slightly below sqrt(3), so the worst case must be clamped to 0.
  index = std::max(100 - std::hypot(scope, frequency, amplitude) / 1.732, 0.0);
  if (test_count == 0) index = missing_value;
}

table::Column make_ccme_column(const table::Table& table, const Objectives& objectives,
                               bool should_reweight) {
  table::Column column{.header = "ccme", .name = "ccme", .notes = objectives.notes};
  column.notes.push_back(make_diagnostic(
      {"ccme_per_sample", "ccme is each sample's own index, as if it were a period by itself."}));
  column.sources =
      map_to_vector(objectives.items, [](const Objective& objective) { return *objective.column; });
  column.values = map_to_vector(make_indices(table.row_count()), [&](RowIndex row) {
    const Ccme ccme(objectives.items, {&row, 1});
    const bool is_complete =
        std::ranges::count(ccme.objective_counts, 0, &Ccme::TestCounts::test_count) == 0;
    return is_complete || should_reweight ? ccme.index : missing_value;
  });
  return column;
}

}  // namespace thalweg::features
