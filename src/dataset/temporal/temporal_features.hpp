// Adds columns to a study's table from joined tables and from earlier rows.
// The parent of a lag or window feature is the column that it is computed from. Any other column,
// whether read, joined or derived, is its own parent.
// A column's delay is the time from sampling to its result.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "dataset/columns.hpp"
#include "features/temporal/lag_feature.hpp"
#include "features/temporal/options.hpp"
#include "pipeline/model.hpp"
#include "water/catalogue.hpp"

namespace thalweg::dataset {

class TemporalFeatureBuilder {
 public:
  // Stores references to all three arguments. Later calls append to `table` and `notes`.
  TemporalFeatureBuilder(table::Table& table, const features::HistoryOptions& options,
                         std::vector<Diagnostic>& notes);

  // Adds the columns of the --join files. Call it before deriving columns, which may use the joined
  // ones. The first `input_row_count` rows come from the study's data files.
  void join_tables(std::vector<std::string> station_headers, std::size_t input_row_count,
                   const io::ReadOptions& read_options);
  // Adds the lag and window features. Each external test file, which begins at one of
  // `file_starts`, is a separate time series. `turnarounds` are the items of --turnaround.
  void add_temporal_features(std::span<const std::string> targets,
                             std::span<const std::string> turnarounds,
                             std::span<const RowIndex> file_starts);

  double horizon() const { return spec_.horizon; }
  // Returns the minimum age in seconds of a value of `column` that a prediction may use: the
  // horizon plus the column's delay.
  double get_min_lag(const table::Column& column) const;
  // Returns the minimum time in seconds between the training rows and a test partition.
  double get_embargo(const table::Column& target) const;
  // Returns the lag of `column` in seconds, or 0 if it is not a lag or window feature.
  double get_lag(const table::Column& column) const;
  // Returns the column that `column` is a lag or window of, or else `column` itself.
  const table::Column& get_parent(const table::Column& column) const;
  // Returns whether `column` holds only values from before the sample's time.
  bool is_lagged(const table::Column& column) const { return get_lag(column) > 0; }
  bool is_joined(const table::Column& column) const;
  bool has_lag_features(const table::Column& column) const;
  bool is_known_at_forecast_time(const table::Column& column) const;
  // Returns the turnaround of the added `column`, given that of its parent.
  water::Turnaround get_turnaround(const table::Column& column,
                                   water::Turnaround parent_turnaround) const;
  // Throws InputError if `column` is joined and has an unparsable or too large cell.
  void require_usable(const table::Column& column) const;
  // Returns the specification that rebuilds the temporal features of `model`; empty if it has none.
  features::TemporalFeatureSpec get_spec_for_model(const pipeline::Model& model) const;

 private:
  struct JoinedTable {
    table::Table table;
    features::AsOfJoin as_of_join;
  };
  struct AddedColumn {
    std::size_t parent_index;
    double lag_seconds;
  };
  struct LagSource;

  void join_table(const std::string& path, const io::ReadOptions& read_options);
  void add_join_note(const std::string& name, std::span<const double> tolerances,
                     std::size_t matched_row_count);
  std::string make_joined_name(const table::Column& column, const std::string& path) const;
  bool uses_earlier_rows() const { return horizon() > 0 || !lags_.empty() || !windows_.empty(); }
  // Sets the delays from --delay, and from the catalogue for the other columns except
  // `undelayed_columns`.
  void add_delays(const Columns& targets, const Columns& undelayed_columns);
  LagSource make_lag_source(std::size_t parent_index) const;
  std::vector<LagSource> select_lag_sources() const;
  void add_lags_and_windows(const std::vector<LagSource>& sources);
  void add_lagged_derived_column(std::size_t parent_index);
  void add_replicate_note();
  // Sets the header, source and tolerance of `lag_spec`, and adds its column.
  void add_column(features::LagFeatureSpec lag_spec, const LagSource& source);
  void add_column(table::Column column, AddedColumn added);
  static std::string make_header(const std::string& name, const table::Column& unit_column);
  double get_tolerance(double spacing) const;
  const features::LagFeatureSpec* find_lag_spec(std::string_view header) const;

  table::Table& table_;
  const features::HistoryOptions& options_;
  std::vector<Diagnostic>& notes_;
  features::TemporalFeatureSpec spec_;
  std::vector<double> lags_, windows_;
  std::vector<std::string> statistics_;
  double tolerance_ = missing_value;
  // Sampling intervals are estimated from readings up to this time, so that test rows do not affect
  // them.
  double median_time_ = missing_value;
  features::Timeline sample_timeline_;
  std::deque<JoinedTable> joined_tables_;
  std::map<std::string, AddedColumn> added_columns_;  // By header.
  std::map<std::string, double> delays_;              // By header.
};

// The time series of a parent column, from the study's table or a joined one.
struct TemporalFeatureBuilder::LagSource {
  std::size_t parent_index;
  features::LagFeatureSpec::Source descriptor;
  const features::Timeline* sample_timeline;
  features::Series series;
  double spacing;
};

}  // namespace thalweg::dataset
