#include "analyses/study/leakage/input_leakage.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "model_selection/leakage/window_relations.hpp"

namespace thalweg::study {
namespace {

// Returns the rows in the same --by group as `first_row`, sorted by station and then by time.
// Non-training rows are included, because they count as neighbours.
std::vector<RowIndex> get_series_rows(const StudyConfig& config,
                                      const std::vector<bool>& is_training, RowIndex first_row) {
  const dataset::Dataset& dataset = config.dataset;
  std::vector<RowIndex> rows = filter_to_vector(dataset.rows, [&](RowIndex row) {
    return is_training[row] ||
           std::ranges::all_of(config.group_by, [&](const table::Column* column) {
             const double value = column->values[row], expected = column->values[first_row];
             return value == expected || (std::isnan(value) && std::isnan(expected));
           });
  });
  std::ranges::stable_sort(rows, {},
                           [&](RowIndex row) { return dataset.stations.group_indices[row]; });
  return rows;
}

// Returns, for each of `columns`, the formula that computes it from the target's series, or null.
std::vector<const model_selection::WindowFormula*> find_window_formulas(
    const StudyConfig& config, const dataset::Columns& columns, const table::Column& target,
    std::span<const RowIndex> training_rows) {
  std::vector<const model_selection::WindowFormula*> formulas(columns.size());
  if (target.type != table::ColumnType::number || training_rows.empty()) return formulas;
  const dataset::Dataset& dataset = config.dataset;
  std::vector<bool> is_training(config.table().row_count());
  for (const RowIndex row : training_rows) is_training[row] = true;
  const std::vector<RowIndex> rows = get_series_rows(config, is_training, training_rows.front());
  const model_selection::WindowRelationFinder finder(
      model_selection::TargetSeries(map_to_vector(rows, [&](RowIndex row) {
        const Measurement value = target.get_measurement(row);
        return model_selection::TargetSeries::Point{
            dataset.stations.group_indices[row],
            dataset.time != nullptr ? dataset.time->values[row] : missing_value, target.values[row],
            value.is_censored() || (!is_training[row] && !value.is_missing())};
      })));
  const std::vector<RowIndex> sampled_rows = gather(rows, finder.get_sample());
  parallel_for_if_large(columns.size(), 200 * columns.size(), [&](std::size_t i) {
    if (columns[i]->type == table::ColumnType::number)
      formulas[i] = finder.find_formula(gather(columns[i]->values, sampled_rows));
  });
  return formulas;
}

// Returns the distinct parent columns of `inputs`, other than `target`.
dataset::Columns get_parent_columns(const dataset::TemporalFeatureBuilder& temporal_features,
                                    const dataset::Columns& inputs, const table::Column& target) {
  dataset::Columns parents;
  std::set<const table::Column*> seen{&target};
  for (const table::Column* input : inputs) {
    if (seen.insert(&temporal_features.get_parent(*input)).second)
      parents.push_back(&temporal_features.get_parent(*input));
  }
  return parents;
}

}  // namespace

std::vector<LeakageFinding> detect_input_leakage(const StudyConfig& config,
                                                 const dataset::Columns& inputs,
                                                 const TargetSpec& target,
                                                 std::span<const RowIndex> training_rows) {
  const dataset::TemporalFeatureBuilder& temporal_features = config.dataset.temporal_features;
  const table::Column& target_column = *target.column;
  // Yesterday's % saturation reveals only yesterday's DO, which is known. But yesterday's BOD load
  // reveals a BOD whose analysis has not ended.
  const auto is_target_unknown = [&](const table::Column* input) {
    return !temporal_features.is_lagged(*input) ||
           temporal_features.get_lag(*input) < temporal_features.get_min_lag(target_column);
  };
  std::vector<LeakageFinding> findings;
  const auto add_findings = [&](const LeakageFinding& parent_finding, const auto& is_leaking) {
    for (const table::Column* input : inputs) {
      if (&temporal_features.get_parent(*input) == parent_finding.column && is_leaking(input))
        findings.push_back({input, parent_finding.reason, parent_finding.is_certain});
    }
  };

  const dataset::Columns parents = get_parent_columns(temporal_features, inputs, target_column);
  const auto formulas = find_window_formulas(config, parents, target_column, training_rows);
  dataset::Columns unexplained_parents = get_parent_columns(
      temporal_features, filter_to_vector(inputs, is_target_unknown), target_column);
  for (std::size_t i = 0; i < parents.size(); ++i) {
    if (formulas[i] == nullptr) continue;
    // The within-row test could wrongly flag a lagged target for what its difference column
    // reveals.
    std::erase(unexplained_parents, parents[i]);
    add_findings({parents[i], "it is " + formulas[i]->description},
                 [&](const table::Column* input) {
                   using Extent = model_selection::WindowFormula::Extent;
                   const Extent extent = formulas[i]->extent;
                   return extent == Extent::future ||
                          (is_target_unknown(input) &&
                           (extent == Extent::present || temporal_features.is_lagged(*input)));
                 });
  }
  for (const LeakageFinding& finding :
       find_leaking_columns(config.table(), unexplained_parents, target, training_rows))
    add_findings(finding, is_target_unknown);
  return findings;
}

}  // namespace thalweg::study
