// TemporalFeatureBuilder: last known values, lags and rolling windows.
#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/column_values.hpp"
#include "dataset/temporal/temporal_features.hpp"
#include "features/preprocess/formula.hpp"
#include "features/temporal/duration.hpp"

namespace thalweg::dataset {
namespace {

// A window with this lag excludes the current sample and no other.
constexpr double min_window_lag_seconds = 1;

// Returns a name such as "DO 1d before", "DO 6h mean" or "DO 6h mean 1d before".
std::string make_lag_feature_name(std::string name, const features::LagFeatureSpec& lag_spec) {
  if (lag_spec.window > 0)
    name += fmt::format(" {} {}", features::format_duration(lag_spec.window), lag_spec.statistic);
  if (lag_spec.window == 0 || lag_spec.lag_seconds > min_window_lag_seconds)
    name += fmt::format(" {} before", features::format_duration(lag_spec.lag_seconds));
  return name;
}

bool is_measured_number(const table::Column& column) {
  return column.role == table::ColumnRole::measurement &&
         column.type == table::ColumnType::number && column.sources.empty();
}

}  // namespace

void TemporalFeatureBuilder::add_temporal_features(std::span<const std::string> targets,
                                                   std::span<const std::string> turnarounds,
                                                   std::span<const RowIndex> file_starts) {
  Columns undelayed_columns;
  for (const auto& [column, turnaround] :
       parse_column_values(table_, turnarounds, "--turnaround")) {
    if (normalize_name(turnaround) != "slower") undelayed_columns.push_back(column);
  }
  add_delays(find_columns(table_, targets), undelayed_columns);
  if (!uses_earlier_rows()) return;
  sample_timeline_ = features::Timeline::from_table(table_, spec_.station_headers, file_starts);
  add_replicate_note();
  const auto target_headers = map_to_vector(find_columns(table_, targets), &table::Column::header);
  for (const std::string& header : target_headers) {
    if (!is_joined(table_.get_column(header))) continue;
    throw_input_error(
        "\"{}\" is joined from another file, so its past would hold the very result to be "
        "predicted. Give its file as the data, and --join the other.",
        header);
  }
  const std::size_t original_column_count = table_.columns.size();
  const std::vector<LagSource> sources = select_lag_sources();
  for (std::size_t parent_index = 0; parent_index < original_column_count; ++parent_index) {
    const table::Column& column = table_.columns[parent_index];
    const bool is_target = std::ranges::contains(target_headers, column.header);
    if (is_known_at_forecast_time(column) ||
        (column.role != table::ColumnRole::measurement && !is_target))
      continue;
    if (!column.sources.empty()) {
      add_lagged_derived_column(parent_index);
    } else if (is_target || column.type == table::ColumnType::number ||
               column.type == table::ColumnType::category) {
      // Persistence uses the target's last result at any age, so a stale target value is kept.
      add_column({.lag_seconds = get_min_lag(column), .keeps_stale = is_target},
                 make_lag_source(parent_index));
    }
  }
  add_lags_and_windows(sources);
}

void TemporalFeatureBuilder::add_replicate_note() {
  const table::Column placeholder{.values = std::vector<double>(table_.row_count())};
  const std::size_t timestamped_count =
      std::ranges::count_if(sample_timeline_.times, [](double time) { return !std::isnan(time); });
  if (const std::size_t replicate_count =
          timestamped_count -
          features::Series(placeholder, sample_timeline_, true).readings().size()) {
    notes_.push_back(make_diagnostic(
        {"replicates_averaged",
         "The time and station of another row come again in {rows}. As past values, such rows were "
         "averaged. If they are of different places, name those columns with --station."},
        {{"rows", format_count(replicate_count, "row")}}));
  }
}

TemporalFeatureBuilder::LagSource TemporalFeatureBuilder::make_lag_source(
    std::size_t parent_index) const {
  const table::Column* column = &table_.columns[parent_index];
  const features::Timeline *sample_timeline = &sample_timeline_,
                           *source_timeline = &sample_timeline_;
  features::LagFeatureSpec::Source descriptor{column->header, column->name, column->unit,
                                              column->type != table::ColumnType::number};
  if (const features::LagFeatureSpec* joined_spec = find_lag_spec(column->header)) {
    descriptor = joined_spec->source;
    const JoinedTable& joined_table = joined_tables_[descriptor.table_index - 1];
    column = &joined_table.table.get_column(descriptor.header);
    sample_timeline = &joined_table.as_of_join.sample_timeline;
    source_timeline = &joined_table.as_of_join.joined_timeline;
  }
  features::Series series(*column, *source_timeline, descriptor.is_category);
  const double spacing = series.compute_median_interval(median_time_);
  return {parent_index, std::move(descriptor), sample_timeline, std::move(series), spacing};
}

std::vector<TemporalFeatureBuilder::LagSource> TemporalFeatureBuilder::select_lag_sources() const {
  const Columns named = find_columns(table_, options_.past_of);
  std::vector<LagSource> sources;
  if (lags_.empty() && windows_.empty()) return sources;
  for (const table::Column& column : table_.columns) {
    const bool is_eligible = is_measured_number(column);
    if (!is_eligible && std::ranges::contains(named, &column)) {
      throw_input_error(
          "--past-of: \"{}\" is not a measured number. Leave it out, or name its sources.",
          column.header);
    }
    // A soft sensor must run on its sensors alone, without earlier lab results.
    const bool is_default_source =
        joined_tables_.empty() || horizon() > 0
            ? !std::ranges::contains(spec_.station_headers, column.header)
            : is_joined(column);
    if (is_eligible && (named.empty() ? is_default_source : std::ranges::contains(named, &column)))
      sources.push_back(make_lag_source(&column - table_.columns.data()));
  }
  return sources;
}

// A 1h lag of a weekly column is only the previous week's value. So if some sources are sampled
// often enough for a duration, the sparser sources get no feature for it.
void TemporalFeatureBuilder::add_lags_and_windows(const std::vector<LagSource>& sources) {
  const auto select_sources = [&](double duration) {
    auto all_sources = map_to_vector(sources, [](const LagSource& source) { return &source; });
    auto dense_sources = filter_to_vector(all_sources, [&](const LagSource* source) {
      return source->spacing > 0 && source->spacing <= 2 * duration;
    });
    if (dense_sources.empty() || !options_.past_of.empty()) return all_sources;
    if (dense_sources.size() < all_sources.size()) {
      notes_.push_back(make_diagnostic(
          {"columns_too_sparse_for_lag",
           "Read too seldom for a lag or window of {duration}: {columns}."},
          {{"duration", features::format_duration(duration)},
           {"columns", format_count(all_sources.size() - dense_sources.size(), "column")}}));
    }
    return dense_sources;
  };
  for (const double lag : lags_) {
    for (const LagSource* source : select_sources(lag))
      add_column({.lag_seconds =
                      std::max(horizon() + lag, get_min_lag(table_.columns[source->parent_index]))},
                 *source);
  }
  for (const double window : windows_) {
    for (const LagSource* source : select_sources(window)) {
      const double lag_seconds =
          std::max(get_min_lag(table_.columns[source->parent_index]),
                   source->descriptor.table_index == 0 ? min_window_lag_seconds : 0);
      for (const std::string& statistic : statistics_)
        add_column({.lag_seconds = lag_seconds, .window = window, .statistic = statistic}, *source);
    }
  }
}

// Adds a column that applies the parent's formula to the last known values of its sources.
void TemporalFeatureBuilder::add_lagged_derived_column(std::size_t parent_index) {
  const table::Column& derived_column = table_.columns[parent_index];
  if (derived_column.formula.empty()) return;
  const double lag_seconds = get_min_lag(derived_column);
  const std::string name = make_lag_feature_name(derived_column.name, {.lag_seconds = lag_seconds});
  table::Column column{.header = make_header(name, derived_column),
                       .name = name,
                       .unit = derived_column.unit,
                       .formula = derived_column.formula};
  for (const table::Column& source : derived_column.sources) {
    const auto lagged_source =
        std::ranges::find_if(table_.columns, [&](const table::Column& other) {
          return get_parent(other).header == source.header && is_known_at_forecast_time(other);
        });
    if (lagged_source == table_.columns.end()) return;
    column.sources.push_back(*lagged_source);
  }
  features::compute_derived_column(
      column,
      {.is_category = derived_column.type == table::ColumnType::category,
       .formula = column.formula,
       .sources = features::FeatureEncoder::fit_sources(column, make_indices(table_.row_count()))});
  add_column(std::move(column), {parent_index, lag_seconds});
}

void TemporalFeatureBuilder::add_column(features::LagFeatureSpec lag_spec,
                                        const LagSource& source) {
  const table::Column& parent_column = table_.columns[source.parent_index];
  const std::string name = make_lag_feature_name(get_display_name(table_, parent_column), lag_spec);
  lag_spec.header = make_header(name, parent_column);
  // A delay can make two lags equal.
  if (added_columns_.contains(lag_spec.header)) return;
  lag_spec.source = source.descriptor;
  lag_spec.tolerance = get_tolerance(source.spacing);
  table::Column column = features::compute_lag_feature(lag_spec, parent_column, source.series,
                                                       *source.sample_timeline);
  column.name = name;
  add_column(std::move(column), {source.parent_index, lag_spec.lag_seconds});
  spec_.lag_features.push_back(std::move(lag_spec));
}

}  // namespace thalweg::dataset
