#include "analyses/explore/profiles.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"

namespace thalweg::explore {
namespace {

bool has_unstated_limit(Measurement measurement) {
  return measurement.is_censored() && std::isnan(measurement.limit());
}

// A column that contains only "ND" has results, but no numeric limit to substitute.
void count_unstated_non_detects(stats::SummaryStatistics& statistics, const table::Column& column,
                                std::span<const RowIndex> rows) {
  statistics.count = statistics.non_detect_count = std::ranges::count_if(
      rows, [&](RowIndex row) { return has_unstated_limit(column.get_measurement(row)); });
  statistics.missing_count -= statistics.count;
  if (statistics.count == 0) return;
  statistics.minimum = statistics.lower_quartile = statistics.median = statistics.upper_quartile =
      statistics.maximum = Measurement::not_detected();
}

}  // namespace

stats::SummaryStatistics summarize_column(const table::Column& column,
                                          const features::FeatureEncoder& encoder,
                                          std::span<const RowIndex> rows) {
  stats::SummaryStatistics statistics =
      stats::SummaryStatistics::compute(map_to_vector(rows, [&](RowIndex row) {
        const Measurement measurement = column.get_measurement(row);
        if (std::isnan(encoder.substitute_censored(measurement))) return Measurement{};
        return has_unstated_limit(measurement) ? Measurement::below(2 * encoder.default_substitute)
                                               : measurement;
      }));
  if (statistics.count == 0) count_unstated_non_detects(statistics, column, rows);
  return statistics;
}

NumericProfile NumericProfile::from_column(const table::Column& column,
                                           const features::FeatureEncoder& encoder,
                                           std::span<const RowIndex> rows,
                                           std::span<const double> times) {
  NumericProfile profile{column.name, column.unit, summarize_column(column, encoder, rows)};
  double longest_gap = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Measurement measurement = column.get_measurement(rows[i]);
    const bool is_all_non_detect =
        has_unstated_limit(measurement) && std::isnan(profile.statistics.mean);
    if (std::isnan(encoder.substitute_censored(measurement)) && !is_all_non_detect) {
      profile.uninformative_limit_count += measurement.is_censored();
      continue;
    }
    profile.unstated_limit_count += has_unstated_limit(measurement) && !is_all_non_detect;
    if (times.empty() || std::isnan(times[i])) continue;
    if (times[i] - profile.last_time > longest_gap) {
      longest_gap = times[i] - profile.last_time;
      profile.longest_gap_begin = profile.last_time;
      profile.longest_gap_end = times[i];
    }
    profile.first_time = std::fmin(profile.first_time, times[i]);
    profile.last_time = times[i];
  }
  return profile;
}

CategoryProfile CategoryProfile::from_column(const table::Column& column,
                                             std::span<const RowIndex> rows) {
  const features::FeatureEncoder encoder = features::FeatureEncoder::fit(column, rows);
  CategoryProfile profile{
      column.name, 0,
      map_to_vector(encoder.categories, [](const std::string& name) { return Level{name, 0}; })};
  for (const double level : encoder.encode(column, rows))
    ++(std::isnan(level) ? profile.missing_count
                         : profile.levels[static_cast<std::size_t>(level)].count);
  std::ranges::stable_sort(profile.levels, std::greater{}, &Level::count);
  return profile;
}

}  // namespace thalweg::explore
