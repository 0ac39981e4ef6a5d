#include <gmock/gmock.h>

#include "base/sequence.hpp"
#include "stats/summary_statistics.hpp"
#include "support/descriptive_reference.hpp"

namespace thalweg::stats {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;
using testing::IsNan;
using testing::Pointwise;

const auto exactly = Measurement::exactly, below = Measurement::below, above = Measurement::above;

SummaryStatistics summarize_measurements(const std::vector<Measurement>& results) {
  return SummaryStatistics::compute(results);
}

TEST(KaplanMeier, MatchesSciPy) {
  const KaplanMeier curve(get_reference_values("/kaplan_meier/detected"),
                          get_reference_values("/kaplan_meier/limits"));
  EXPECT_EQ(map_to_vector(curve.steps, &KaplanMeier::Step::value),
            get_reference_values("/kaplan_meier/steps"));
  EXPECT_THAT(map_to_vector(curve.steps, &KaplanMeier::Step::cumulative_probability),
              Pointwise(DoubleNear(1e-12), get_reference_values("/kaplan_meier/share_up_to")));
}

TEST(SummaryStatistics, MomentsAndQuartilesMatchSciPyKaplanMeier) {
  std::vector<Measurement> results =
      map_to_vector(get_reference_values("/kaplan_meier/detected"), exactly);
  results.append_range(map_to_vector(get_reference_values("/kaplan_meier/limits"), below));
  const SummaryStatistics actual = summarize_measurements(results);
  EXPECT_NEAR(actual.mean, get_reference_values("/kaplan_meier/mean")[0], 1e-9);
  EXPECT_NEAR(actual.mean_lower_bound, get_reference_values("/kaplan_meier/least_mean")[0], 1e-9);
  EXPECT_NEAR(actual.stddev, get_reference_values("/kaplan_meier/sd")[0], 1e-9);
  EXPECT_THAT(
      (std::vector{actual.lower_quartile.high, actual.median.high, actual.upper_quartile.high}),
      Pointwise(DoubleNear(1e-9), get_reference_values("/kaplan_meier/quartiles")));
}

TEST(SummaryStatistics, EqualSampleStatisticsWithoutNonDetects) {
  const SummaryStatistics actual =
      summarize_measurements({exactly(4), {}, exactly(1), exactly(2), exactly(9)});
  EXPECT_EQ(actual.missing_count, 1);
  EXPECT_THAT(actual.median, FieldsAre(3, 3));
  EXPECT_DOUBLE_EQ(actual.stddev, std::sqrt(38 / 3.0));
}

TEST(SummaryStatistics, QuantileAmongNonDetectsIsCensored) {
  const SummaryStatistics actual =
      summarize_measurements({below(0.01), below(1), below(1), exactly(2), exactly(3)});
  EXPECT_THAT(actual.median, FieldsAre(0, 1));
  EXPECT_THAT(actual.upper_quartile, FieldsAre(2, 2));
  EXPECT_DOUBLE_EQ(actual.mean_lower_bound, 1);
  EXPECT_DOUBLE_EQ(actual.mean, 1.6);
}

TEST(SummaryStatistics, AreCensoredOrNanWithoutDetectedValues) {
  const SummaryStatistics actual = summarize_measurements({below(1), below(5)});
  EXPECT_THAT(actual.maximum, FieldsAre(0, 5));
  EXPECT_THAT(actual.stddev, IsNan());
  EXPECT_THAT(summarize_measurements({{}, {}}).median.low, IsNan());
}

TEST(SummaryStatistics, QuantileAffectedByOverRangeResultIsLowerBound) {
  const SummaryStatistics actual = summarize_measurements({exactly(1), exactly(2), above(10)});
  EXPECT_THAT(actual.median, FieldsAre(2, 2));
  EXPECT_THAT(actual.maximum, FieldsAre(10, HUGE_VAL));
  EXPECT_THAT(
      summarize_measurements({above(1), exactly(5), exactly(5), exactly(5), exactly(9)}).median,
      FieldsAre(5, 5));
}

}  // namespace
}  // namespace thalweg::stats
