#include "inference/temporal_inputs.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/temporal/duration.hpp"
#include "features/temporal/lag_feature.hpp"
#include "inference/model_inputs.hpp"
#include "inference/note_prefix.hpp"
#include "water/match.hpp"

namespace thalweg::inference {
namespace {

// The models of a file come from one study, so their specifications differ only in the lag features
// used.
features::TemporalFeatureSpec merge_temporal_specs(std::span<const pipeline::Model> models) {
  features::TemporalFeatureSpec merged;
  std::map<std::string, features::LagFeatureSpec> lag_specs;
  for (const pipeline::Model& model : models) {
    if (model.history.is_empty()) continue;
    merged = model.history;
    for (const features::LagFeatureSpec& lag_spec : merged.lag_features)
      lag_specs.emplace(lag_spec.header, lag_spec);
  }
  merged.lag_features = map_to_vector(lag_specs, [](const auto& entry) { return entry.second; });
  return merged;
}

// Computes the lag features that read from one source table.
class LagFeatureBuilder {
 public:
  LagFeatureBuilder(const table::Table& source_table, features::Timeline source_timeline,
                    features::Timeline sample_timeline, std::string_view error_hint)
      : source_table_(source_table),
        source_timeline_(std::move(source_timeline)),
        sample_timeline_(std::move(sample_timeline)),
        error_hint_(error_hint) {}

  void add_feature(const features::LagFeatureSpec& lag_spec, std::vector<table::Column>& inputs,
                   std::vector<Diagnostic>& notes) {
    if (!series_ || loaded_header_ != lag_spec.source.header) load_source(lag_spec.source, notes);
    inputs.push_back(features::compute_lag_feature(lag_spec, column_, *series_, sample_timeline_));
    if (!lag_spec.keeps_stale) return;
    inputs.push_back({.header = make_stale_flag_header(lag_spec.header),
                      .role = table::ColumnRole::code,
                      .values = map_to_vector(
                          features::compute_reading_ages(lag_spec, *series_, sample_timeline_),
                          [&](double age) -> double { return age > lag_spec.tolerance; })});
  }

 private:
  void load_source(const features::LagFeatureSpec::Source& source, std::vector<Diagnostic>& notes) {
    std::optional<table::Column> match =
        water::match_column(source_table_, source.header, source.name, source.unit);
    if (!match) {
      throw_input_error("{} lacks a column that the model needs: \"{}\". {}", source_table_.source,
                        source.header, error_hint_);
    }
    column_ = std::move(*match);
    require_usable(source_table_, column_);
    if (!source.is_category) require_numbers(source_table_, column_);
    notes.append_range(column_.notes);
    series_.emplace(column_, source_timeline_, source.is_category);
    loaded_header_ = source.header;
  }

  const table::Table& source_table_;
  features::Timeline source_timeline_, sample_timeline_;
  std::string_view error_hint_;
  std::string loaded_header_;
  table::Column column_;
  std::optional<features::Series> series_;
};

LagFeatureBuilder make_lag_feature_builder(std::size_t table_index,
                                           const features::TemporalFeatureSpec& spec,
                                           const table::Table& table,
                                           std::span<const table::Table> joined_tables) {
  if (table_index > 0 && table_index <= joined_tables.size()) {
    features::AsOfJoin as_of_join(table, joined_tables[table_index - 1], spec.station_headers,
                                  &spec.joins[table_index - 1]);
    as_of_join.sample_timeline.shift(spec.horizon);
    return {joined_tables[table_index - 1], std::move(as_of_join.joined_timeline),
            std::move(as_of_join.sample_timeline),
            "Add or rename it, and give --join in the study's order."};
  }
  features::Timeline source_timeline = features::Timeline::from_table(table, spec.station_headers),
                     sample_timeline = source_timeline;
  sample_timeline.shift(spec.horizon);
  if (table_index > 0 && spec.joins[table_index - 1].waits_for_end_of_day &&
      source_timeline.has_only_dates())
    source_timeline.shift(features::one_day_in_seconds);
  return {table, std::move(source_timeline), std::move(sample_timeline),
          table_index == 0 ? "Add or rename it." : "Add it, or give its record with --join."};
}

// One column cannot supply two sources of the same name, such as the lab's pH and the sonde's.
void require_unambiguous_source(const features::LagFeatureSpec& lag_spec,
                                const table::Table& table) {
  if (lag_spec.source.table_index == 0 || !lag_spec.source.is_renamed) return;
  throw_input_error(
      "The study had \"{}\" both in its samples and in a joined record, so {} alone cannot tell "
      "which it holds. Give that record with --join; it may be the same file.",
      lag_spec.source.name, table.source);
}

table::Column make_forecast_time_column(const table::Table& table,
                                        const features::TemporalFeatureSpec& spec) {
  features::Timeline timeline = features::Timeline::from_table(table, spec.station_headers);
  timeline.shift(spec.horizon);
  return {.header = "forecast_time",
          .name = "forecast_time",
          .type = table::ColumnType::time,
          .role = table::ColumnRole::time,
          .values = std::move(timeline.times)};
}

}  // namespace

std::string make_stale_flag_header(const std::string& input_header) {
  return "stale: " + input_header;
}

table::Table add_temporal_columns(std::span<const pipeline::Model> models, table::Table table,
                                  std::span<const table::Table> joined_tables) {
  features::TemporalFeatureSpec spec = merge_temporal_specs(models);
  if (joined_tables.size() > spec.joins.size()) {
    throw_input_error("--join: the model's study joined {}. Leave out {}.",
                      format_count(spec.joins.size(), "file"),
                      joined_tables[spec.joins.size()].source);
  }
  std::vector<table::Column> columns;
  if (spec.horizon > 0) columns.push_back(make_forecast_time_column(table, spec));
  std::ranges::stable_sort(spec.lag_features, {}, [](const features::LagFeatureSpec& lag_spec) {
    return lag_spec.source.header;
  });
  std::vector<Diagnostic> notes;
  std::map<std::size_t, LagFeatureBuilder> builders;
  for (const features::LagFeatureSpec& lag_spec : spec.lag_features) {
    const std::size_t source = lag_spec.source.table_index;
    if (source > joined_tables.size()) require_unambiguous_source(lag_spec, table);
    if (!builders.contains(source)) {
      builders.emplace(source, make_lag_feature_builder(source, spec, table, joined_tables));
      if (source > joined_tables.size())
        notes.push_back(
            make_diagnostic({"self_joined_table", "Without --join, {source} stood for the record."},
                            {{"source", table.source}}));
    }
    builders.at(source).add_feature(lag_spec, columns, notes);
  }
  const std::vector<std::string> added_headers = map_to_vector(columns, &table::Column::header);
  std::erase_if(table.columns, [&](const table::Column& column) {
    return std::ranges::contains(added_headers, column.header);
  });
  table.columns.insert(table.columns.begin(), std::make_move_iterator(columns.begin()),
                       std::make_move_iterator(columns.end()));
  for (const table::Table& source : joined_tables)
    table.notes.append_range(prefix_with_file(source.notes, source.source));
  table.notes.append_range(notes);
  return table;
}

}  // namespace thalweg::inference
