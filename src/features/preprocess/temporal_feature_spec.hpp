// Specifies how a model's lag and rolling-window features are rebuilt from raw time series.
// Durations are whole numbers of seconds.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace thalweg::features {

inline constexpr double max_duration = 36'525 * 86'400.0;
extern const std::vector<std::string> window_statistics;

// One feature computed from earlier readings of one column. Its value depends only on the sample's
// station and time, and on that station's readings within the lookback period.
struct LagFeatureSpec {
  struct Source {
    std::string header, name, unit;
    bool is_category = false;
    std::size_t table_index = 0;  // 0 for the sample table; joined tables count from 1.
    bool is_renamed = false;      // Renamed in the study to avoid a name clash between files.
  };

  std::string header;  // The feature's header.
  Source source;
  double lag_seconds = 0;  // Readings after (sample time - lag_seconds) are excluded.
  double tolerance = 0;    // A reading more than this long before that time is stale.
  bool keeps_stale = false;
  // The window length; the interval is (start, end]. If 0, the feature is the latest reading.
  double window = 0;
  std::string statistic;
};

// The join settings that were inferred when a table was first joined.
struct JoinRule {
  bool is_by_station = false;
  // A daily total is not available until the end of its day.
  bool waits_for_end_of_day = false;
};

struct TemporalFeatureSpec {
  double horizon = 0;
  std::vector<std::string> station_headers;  // Columns that identify a station.
  std::vector<JoinRule> joins;
  std::vector<LagFeatureSpec> lag_features;

  // Returns whether the model uses no temporal features, so that samples are independent.
  bool is_empty() const { return horizon == 0 && joins.empty() && lag_features.empty(); }
  bool is_valid() const;
};

}  // namespace thalweg::features
