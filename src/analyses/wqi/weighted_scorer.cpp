// A period's index and sub-indices are the means over its samples.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/wqi/scorer.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/derived/weighted_index.hpp"
#include "features/preprocess/formula.hpp"
#include "stats/statistics.hpp"

namespace thalweg::wqi {
namespace {

struct WeightedWqiFunction {
  std::vector<features::WeightedIndex::Subindex> components;
  table::Column index;
  std::vector<std::vector<double>> component_values;

  WqiRecord operator()(std::span<const RowIndex> rows) const {
    const auto scored_rows =
        filter_to_vector(std::vector(rows.begin(), rows.end()),
                         [&](RowIndex row) { return !std::isnan(index.values[row]); });
    WqiRecord record{.sample_count = scored_rows.size(),
                     .value = stats::Moments::compute(gather(index.values, scored_rows)).mean};
    double max_cost = 0;
    for (std::size_t i = 0; i < components.size(); ++i) {
      if (stats::drop_missing(gather(component_values[i], rows)).size() < rows.size())
        record.missing.push_back(components[i].name);
      const auto qualities = stats::drop_missing(
          gather(component_values[i], scored_rows.empty() ? rows : scored_rows));
      record.components.push_back(stats::Moments::compute(qualities).mean);
      double cost = 0;
      for (const double quality : qualities) cost += components[i].weight * std::log(100 / quality);
      if (cost <= max_cost || scored_rows.empty() || components[i].is_constant()) continue;
      max_cost = cost;
      record.limiting_parameter = components[i].name;
    }
    add_flags(rows.size(), scored_rows, record.flags);
    return record;
  }

  void add_flags(std::size_t row_count, std::span<const RowIndex> scored_rows,
                 std::vector<std::string>& flags) const {
    if (!scored_rows.empty() && scored_rows.size() < row_count)
      flags.push_back(format_count(row_count - scored_rows.size(), "sample") + " left out");
    for (const table::Column& source : index.sources) {
      if (std::ranges::any_of(
              scored_rows, [&](RowIndex row) { return source.get_measurement(row).is_censored(); }))
        flags.push_back(source.name + " beyond a limit of detection");
    }
  }
};

}  // namespace

WqiFunction make_weighted_function(const table::Table& table, const WqiOptions& options,
                                   IndexTable& index) {
  features::FormulaBuilder builder(table, options.index);
  const features::WeightedIndex weighted(index.name, builder, options.index.reweight);
  WeightedWqiFunction wqi_function{weighted.subindices,
                                   builder.build_column(index.name, weighted.formula)};
  const std::vector<RowIndex> rows = make_indices(table.row_count());
  const auto values = map_to_vector(wqi_function.index.sources, [&](const table::Column& source) {
    return features::FeatureEncoder::fit(source, rows).encode(source, rows);
  });
  wqi_function.component_values.assign(weighted.subindices.size(),
                                       std::vector(rows.size(), missing_value));
  parallel_for(weighted.subindices.size(), [&](std::size_t i) {
    if (!weighted.subindices[i].expression.empty())
      wqi_function.component_values[i] =
          features::evaluate_formula(weighted.subindices[i].expression, values);
  });
  index.component_names =
      map_to_vector(weighted.subindices, &features::WeightedIndex::Subindex::name);
  index.notes.push_back(make_diagnostic(
      {"index_sources", "{index} was computed from: {columns}."},
      {{"index", index.name},
       {"columns", join(map_to_vector(wqi_function.index.sources, &table::Column::header))}}));
  for (const table::Column& source : wqi_function.index.sources)
    index.notes.append_range(source.notes);
  index.notes.append_range(builder.notes());
  return wqi_function;
}

}  // namespace thalweg::wqi
