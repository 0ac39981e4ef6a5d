#include "features/temporal/lag_feature.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/sequence.hpp"
#include "features/temporal/duration.hpp"

namespace thalweg::features {
namespace {

using testing::ElementsAre;
using testing::IsNan;
using testing::NanSensitiveDoubleEq;
using testing::NanSensitiveDoubleNear;
using testing::Pointwise;

struct SensorLog {
  Timeline timeline;
  table::Column column;

  std::vector<double> compute_feature(const LagFeatureSpec& spec, const Timeline& samples) const {
    return compute_lag_feature(spec, column, Series(column, timeline, false), samples).values;
  }
};

// Returns an unsorted, irregular log with missing values, repeated times, rows without a time, and
// times before 1970.
SensorLog make_irregular_log(std::size_t row_count, Random random) {
  SensorLog log;
  for (std::size_t row = 0; row < row_count; ++row) {
    log.timeline.times.push_back(random.uniform() < 0.03 ? missing_value
                                                         : random.uniform_int(200) - 60.0);
    log.timeline.stations.push_back(random.uniform_int(3));
    log.column.values.push_back(random.uniform() < 0.2 ? missing_value : random.normal());
  }
  return log;
}

double compute_sum(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end());
}

double compute_by_brute_force(const LagFeatureSpec& spec, const SensorLog& log,
                              std::uint32_t station, double time) {
  const double end = time - spec.lag_seconds;
  std::map<double, std::vector<double>> by_time;
  for (RowIndex row = 0; row < log.column.values.size(); ++row) {
    if (log.timeline.stations[row] == station && log.timeline.times[row] <= end &&
        !std::isnan(log.column.values[row]))
      by_time[log.timeline.times[row]].push_back(log.column.values[row]);
  }
  if (by_time.empty()) return missing_value;
  std::vector<double> values;
  for (const auto& [reading_time, replicates] : by_time) {
    if (spec.window > 0 ? reading_time > end - spec.window : reading_time >= end - spec.tolerance)
      values.push_back(compute_sum(replicates) / replicates.size());
  }
  if (values.empty()) return missing_value;
  if (spec.window == 0) return values.back();
  if (by_time.begin()->first > end - spec.window + spec.tolerance) return missing_value;
  const std::map<std::string, double> statistics{{"mean", compute_sum(values) / values.size()},
                                                 {"sum", compute_sum(values)},
                                                 {"least", std::ranges::min(values)},
                                                 {"most", std::ranges::max(values)}};
  return statistics.at(spec.statistic);
}

LagFeatureSpec make_random_spec(Random& random) {
  return {.lag_seconds = static_cast<double>(random.uniform_int(20)),
          .tolerance = static_cast<double>(random.uniform_int(12)),
          .window = random.uniform() < 0.3 ? 0 : 1.0 + random.uniform_int(40),
          .statistic = window_statistics[random.uniform_int(window_statistics.size())]};
}

TEST(LagFeature, MatchesBruteForceOnIrregularSeries) {
  std::size_t present_count = 0;
  for (int seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const SensorLog log = make_irregular_log(random.uniform_int(250), random.derive_stream("log"));
    const Timeline samples = make_irregular_log(40, random.derive_stream("samples")).timeline;
    const LagFeatureSpec spec = make_random_spec(random);
    const std::vector<double> expected = map_to_vector(make_indices(40), [&](RowIndex row) {
      return compute_by_brute_force(spec, log, samples.stations[row], samples.times[row]);
    });
    ASSERT_THAT(log.compute_feature(spec, samples),
                Pointwise(NanSensitiveDoubleNear(1e-12), expected));
    present_count +=
        std::ranges::count_if(expected, [](double value) { return !std::isnan(value); });
  }
  EXPECT_GT(present_count, 2000);
}

// This guarantees that a live feed with bounded history reproduces the study's features exactly.
TEST(LagFeature, IgnoresRowOrderAndReadingsOutsideLookback) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const SensorLog log = make_irregular_log(400, random.derive_stream("log"));
    const LagFeatureSpec spec = make_random_spec(random);
    const double end = 70 - spec.lag_seconds, start = end - std::max(spec.window, spec.tolerance);
    SensorLog perturbed = log;
    for (RowIndex row = 0; row < 400; ++row) {
      if (log.timeline.times[row] > end || log.timeline.times[row] < start)
        perturbed.column.values[row] *= 1e25;
    }
    std::ranges::reverse(perturbed.timeline.times);
    std::ranges::reverse(perturbed.timeline.stations);
    std::ranges::reverse(perturbed.column.values);
    const Timeline samples{{70, 70, 70}, {0, 1, 2}};
    EXPECT_EQ(testing::PrintToString(
                  map_to_vector(perturbed.compute_feature(spec, samples), std::hash<double>())),
              testing::PrintToString(
                  map_to_vector(log.compute_feature(spec, samples), std::hash<double>())));
  }
}

TEST(LagFeature, PreservesNonDetectInLagAndUsesHalfLimitInWindow) {
  SensorLog log{{{10, 20, 30}, {0, 0, 0}}};
  for (const Measurement cell :
       {Measurement::exactly(7), Measurement::below(4), Measurement::not_detected()})
    log.column.push_back(cell);
  const Series series(log.column, log.timeline, false);
  const table::Column lagged =
      compute_lag_feature({.lag_seconds = 10}, log.column, series, log.timeline);
  EXPECT_THAT(map_to_vector(make_indices(3), [&](RowIndex row) { return lagged.format_cell(row); }),
              ElementsAre("", "7", "<4"));
  EXPECT_THAT(
      log.compute_feature({.tolerance = 10, .window = 20, .statistic = "mean"}, log.timeline),
      Pointwise(NanSensitiveDoubleEq(), {missing_value, 4.5, 1.0}));
}

TEST(LagFeature, UsesStaleReadingOnlyIfEnabled) {
  const SensorLog log{{{0}, {0}}, {.values = {3}}};
  EXPECT_THAT(log.compute_feature({.tolerance = 5}, {{5, 6}, {0, 0}}), ElementsAre(3, IsNan()));
  EXPECT_THAT(log.compute_feature({.tolerance = 5, .keeps_stale = true}, {{-1, 600}, {0, 0}}),
              ElementsAre(IsNan(), 3));
}

TEST(Series, ComputesMedianIntervalWithinStationsUpToEndTime) {
  const SensorLog log{
      {{0, 1, 10, 11, 20, 21, 22, 23, 24, 25, 26, 27}, {0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1}},
      {.values = std::vector<double>(12)}};
  const Series series(log.column, log.timeline, false);
  EXPECT_EQ(series.compute_median_interval(21), 10);
  EXPECT_EQ(series.compute_median_interval(-5), 1);
}

TEST(Duration, ParsesAndFormats) {
  const std::vector<std::string> lists{"2w, 1.5h", "90min,30 s,1D"};
  EXPECT_THAT(map_to_vector(parse_durations(lists, "--lags"), format_duration),
              ElementsAre("30s", "90min", "1d", "14d"));
  for (const char* invalid_text :
       {"", "1", "h", "1m", "0d", "-1d", "0.1s", "1e9d", "99999d", "1.2.3h", "1d2h"})
    EXPECT_THROW(parse_duration(invalid_text, "--lags"), InputError) << invalid_text;
}

}  // namespace
}  // namespace thalweg::features
