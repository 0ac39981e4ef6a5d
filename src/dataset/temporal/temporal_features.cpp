#include "dataset/temporal/temporal_features.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "features/temporal/duration.hpp"
#include "inference/model_inputs.hpp"

namespace thalweg::dataset {

TemporalFeatureBuilder::TemporalFeatureBuilder(table::Table& table,
                                               const features::HistoryOptions& options,
                                               std::vector<Diagnostic>& notes)
    : table_(table),
      options_(options),
      notes_(notes),
      lags_(features::parse_durations(options.lags, "--lags")),
      windows_(features::parse_durations(options.windows, "--windows")),
      statistics_(get_unique_values(split(thalweg::join(options.window_statistics, ","), ','),
                                    normalize_name)) {
  if (!options.horizon.empty())
    spec_.horizon = features::parse_duration(options.horizon, "--horizon");
  if (!options.tolerance.empty())
    tolerance_ = features::parse_duration(options.tolerance, "--tolerance");
  for (const std::string& statistic : statistics_) {
    if (!std::ranges::contains(features::window_statistics, statistic)) {
      throw_input_error("--window-statistics: there is no \"{}\". {}", statistic,
                        format_suggestion(statistic, features::window_statistics));
    }
  }
  if (windows_.empty() && !statistics_.empty())
    throw_input_error("--window-statistics needs windows. Add some, as in --windows 6h,7d.");
  if (lags_.empty() && windows_.empty() && !options.past_of.empty())
    throw_input_error(
        "--past-of names the columns that get lags and windows. Add --lags or --windows.");
  if (statistics_.empty()) statistics_.emplace_back("mean");
}

const table::Column& TemporalFeatureBuilder::get_parent(const table::Column& column) const {
  const auto added = added_columns_.find(column.header);
  return added == added_columns_.end() ? column : table_.columns[added->second.parent_index];
}

double TemporalFeatureBuilder::get_lag(const table::Column& column) const {
  return added_columns_.contains(column.header) ? added_columns_.at(column.header).lag_seconds : 0;
}

bool TemporalFeatureBuilder::is_joined(const table::Column& column) const {
  return added_columns_.contains(column.header) && &get_parent(column) == &column;
}

bool TemporalFeatureBuilder::has_lag_features(const table::Column& column) const {
  return std::ranges::any_of(table_.columns, [&](const table::Column& other) {
    return is_lagged(other) && &get_parent(other) == &column;
  });
}

bool TemporalFeatureBuilder::is_known_at_forecast_time(const table::Column& column) const {
  if (horizon() == 0 || is_lagged(column)) return true;
  if (!column.sources.empty()) {
    return std::ranges::all_of(column.sources, [&](const table::Column& source) {
      return is_known_at_forecast_time(source);
    });
  }
  return column.header == table_.find_time_column()->header ||
         column.role == table::ColumnRole::coordinate ||
         std::ranges::contains(spec_.station_headers, column.header);
}

// The slowest common lab tests, such as BOD5, return within 7 days.
water::Turnaround TemporalFeatureBuilder::get_turnaround(
    const table::Column& column, water::Turnaround parent_turnaround) const {
  const double age = added_columns_.at(column.header).lag_seconds - horizon();
  const bool has_arrived = get_min_lag(get_parent(column)) > horizon() ||
                           age >= (parent_turnaround == water::Turnaround::same_day ? 1 : 7) *
                                      features::one_day_in_seconds;
  return has_arrived ? water::Turnaround::probe : parent_turnaround;
}

void TemporalFeatureBuilder::require_usable(const table::Column& column) const {
  const features::LagFeatureSpec* lag_spec = find_lag_spec(column.header);
  if (lag_spec == nullptr || lag_spec->source.table_index == 0) return;
  const table::Table& joined_table = joined_tables_[lag_spec->source.table_index - 1].table;
  inference::require_usable(joined_table, joined_table.get_column(lag_spec->source.header));
}

features::TemporalFeatureSpec TemporalFeatureBuilder::get_spec_for_model(
    const pipeline::Model& model) const {
  features::TemporalFeatureSpec spec = spec_;
  const auto is_used = [&](const features::LagFeatureSpec& lag_spec) {
    return std::ranges::contains(model.group_columns, lag_spec.header) ||
           std::ranges::any_of(model.features, [&](const features::FeatureEncoder& input) {
             return input.header == lag_spec.header ||
                    std::ranges::count(input.sources, lag_spec.header,
                                       &features::FeatureEncoder::header) > 0;
           });
  };
  spec.lag_features = filter_to_vector(spec.lag_features, is_used);
  return spec.is_empty() ? features::TemporalFeatureSpec() : spec;
}

void TemporalFeatureBuilder::add_column(table::Column column, AddedColumn added) {
  constexpr std::size_t max_cell_count = 250'000'000, max_column_count = 5000;
  if (added_columns_.size() >= std::min(max_column_count, max_cell_count / table_.row_count())) {
    throw_input_error(
        "Joins, lags and windows may add up to {} columns and {} cells. Give fewer, or name their "
        "columns with --past-of.",
        max_column_count, max_cell_count);
  }
  if (std::ranges::count(table_.columns, column.header, &table::Column::header) > 0) {
    throw_input_error("{} already has a column \"{}\", which the study would add. Rename it.",
                      table_.source, column.header);
  }
  added_columns_.emplace(column.header, added);
  table_.columns.push_back(std::move(column));
}

std::string TemporalFeatureBuilder::make_header(const std::string& name,
                                                const table::Column& unit_column) {
  return unit_column.unit.empty() ? name : fmt::format("{} ({})", name, unit_column.unit);
}

double TemporalFeatureBuilder::get_tolerance(double spacing) const {
  return std::isnan(tolerance_) ? 2 * spacing : tolerance_;
}

const features::LagFeatureSpec* TemporalFeatureBuilder::find_lag_spec(
    std::string_view header) const {
  const auto match =
      std::ranges::find(spec_.lag_features, header, &features::LagFeatureSpec::header);
  return match == spec_.lag_features.end() ? nullptr : &*match;
}

}  // namespace thalweg::dataset
