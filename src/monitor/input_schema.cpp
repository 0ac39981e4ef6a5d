#include "monitor/input_schema.hpp"

#include <algorithm>

#include "base/sequence.hpp"
#include "features/temporal/duration.hpp"
#include "inference/sample_files.hpp"
#include "io/columns/role.hpp"

namespace thalweg::monitor {
namespace {

void add_unique_column(std::vector<features::FeatureEncoder>& columns,
                       features::FeatureEncoder column) {
  const auto existing =
      std::ranges::find(columns, column.header, &features::FeatureEncoder::header);
  if (existing == columns.end()) return columns.push_back(std::move(column));
  if (std::isnan(existing->min_value)) *existing = std::move(column);
}

// Returns the encoder of the source column of `lag_spec`. It has the range of `input`, unless the
// statistic is a sum.
features::FeatureEncoder make_source_encoder(const features::LagFeatureSpec& lag_spec,
                                             const features::FeatureEncoder& input) {
  features::FeatureEncoder source{lag_spec.source.header, lag_spec.source.name,
                                  lag_spec.source.unit, lag_spec.source.is_category,
                                  input.categories};
  if (lag_spec.statistic == "sum") return source;
  source.min_value = input.min_value;
  source.max_value = input.max_value;
  return source;
}

void add_required_columns(InputSchema& schema, const features::FeatureEncoder& input,
                          const features::TemporalFeatureSpec& spec) {
  if (!input.formula.empty()) {
    for (const features::FeatureEncoder& source : input.sources)
      add_required_columns(schema, source, spec);
    return;
  }
  schema.uses_times |= input.is_time;
  if (input.is_time) return;
  const auto lag_spec =
      std::ranges::find(spec.lag_features, input.header, &features::LagFeatureSpec::header);
  add_unique_column(schema.required_columns, lag_spec == spec.lag_features.end()
                                                 ? input
                                                 : make_source_encoder(*lag_spec, input));
}

void add_temporal_requirements(InputSchema& schema, const features::TemporalFeatureSpec& spec) {
  schema.uses_times = true;
  schema.horizon = spec.horizon;
  schema.stations = spec.station_headers;
  const bool waits_for_end_of_day =
      std::ranges::any_of(spec.joins, &features::JoinRule::waits_for_end_of_day);
  for (const features::LagFeatureSpec& lag_spec : spec.lag_features) {
    schema.lookback_seconds =
        std::max(schema.lookback_seconds,
                 lag_spec.lag_seconds - spec.horizon + lag_spec.window + lag_spec.tolerance +
                     (waits_for_end_of_day ? features::one_day_in_seconds : 1));
    schema.uses_earlier_rows |= lag_spec.lag_seconds > spec.horizon || lag_spec.window > 0;
    if (lag_spec.source.table_index > 0 && lag_spec.source.is_renamed)
      schema.separate_table_count = spec.joins.size();
  }
}

}  // namespace

InputSchema InputSchema::from_models(std::span<const pipeline::Model> models) {
  InputSchema schema{.identifiers = models.front().identifiers,
                     .stations = models.front().station_columns,
                     .times = inference::get_time_requirements(models)};
  for (const pipeline::Model& model : models) {
    if (!model.history.is_empty()) add_temporal_requirements(schema, model.history);
    for (const features::FeatureEncoder& input : model.features)
      add_required_columns(schema, input, model.history);
    features::FeatureEncoder target = model.target;
    target.is_category = !model.class_names.empty() && model.class_thresholds.empty();
    add_unique_column(schema.targets, std::move(target));
  }
  const std::vector<std::string> groups = get_unique_values(models, &pipeline::Model::group);
  const std::vector<std::string>& columns = models.front().group_columns;
  for (const std::string& header : columns) {
    if (std::ranges::count(schema.required_columns, header, &features::FeatureEncoder::header) > 0)
      continue;
    add_required_columns(
        schema, {header, header, "", true, columns.size() == 1 ? groups : decltype(groups){}},
        models.front().history);
  }
  return schema;
}

bool is_measured(const features::FeatureEncoder& encoder) {
  return !encoder.is_category && encoder.min_value != encoder.max_value &&
         io::infer_role_from_header({encoder.header, encoder.name, encoder.unit}) !=
             table::ColumnRole::coordinate;
}

}  // namespace thalweg::monitor
