#include "water/gross_errors.hpp"

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "base/sequence.hpp"

namespace thalweg::water {
namespace {

table::Column simulate_lognormal_column(std::size_t row_count, double log_deviation,
                                        Random& random) {
  return {.values = map_to_vector(make_indices(row_count), [&](RowIndex) {
            return 10 * std::exp(log_deviation * random.normal());
          })};
}

std::vector<RowIndex> find_error_rows(const table::Column& column) {
  return map_to_vector(
      find_gross_errors(std::array{&column}, std::array{make_indices(column.values.size())}),
      &GrossError::row);
}

TEST(GrossErrorDetection, SeldomFlagsAHeavyTailedColumn) {
  Random random(1);
  int flagged_count = 0;
  for (int trial = 0; trial < 200; ++trial)
    flagged_count += !find_error_rows(simulate_lognormal_column(300, 1.5, random)).empty();
  EXPECT_LE(flagged_count, 4);
}

TEST(GrossErrorDetection, FindsNearlyEveryHundredfoldError) {
  Random random(2);
  int found_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    table::Column column = simulate_lognormal_column(300, 0.5, random);
    const RowIndex row = random.uniform_int(300);
    column.values[row] *= 100;
    found_count += find_error_rows(column) == std::vector{row};
  }
  EXPECT_GE(found_count, 190);
}

TEST(GrossErrorDetection, FindsTenfoldErrorInLowVarianceColumn) {
  Random random(3);
  table::Column column = simulate_lognormal_column(100, 0.1, random);
  column.values[30] *= 10;
  EXPECT_THAT(find_error_rows(column), testing::ElementsAre(30));
}

TEST(GrossErrorDetection, FindsSeveralErrorsInOneColumn) {
  Random random(5);
  table::Column column = simulate_lognormal_column(400, 0.3, random);
  const std::vector<RowIndex> rows{20, 61, 110, 180, 243, 300, 333, 390};
  for (const RowIndex row : rows) column.values[row] *= 100;
  EXPECT_EQ(find_error_rows(column), rows);
}

TEST(GrossErrorDetection, UsesCorrelatedColumnsToDistinguishErrorsFromEvents) {
  Random random(6);
  const table::Column load = simulate_lognormal_column(400, 1.5, random);
  table::Column column = simulate_lognormal_column(400, 0.2, random);
  std::ranges::transform(column.values, load.values, column.values.begin(), std::multiplies());
  const auto typical = std::ranges::min(
      make_indices(400), {}, [&](RowIndex row) { return std::abs(load.values[row] - 15); });
  column.values[typical] *= 100;
  EXPECT_THAT(map_to_vector(find_gross_errors(std::array<const table::Column*, 2>{&column, &load},
                                              std::array{make_indices(400)}),
                            &GrossError::row),
              testing::ElementsAre(typical));
}

TEST(GrossErrorDetection, KeepsASpikeAfterRecordRain) {
  Random random(7);
  table::Column column = simulate_lognormal_column(300, 0.3, random),
                rain = simulate_lognormal_column(300, 1, random);
  for (double& depth : rain.values) depth = random.uniform() < 0.6 ? 0 : std::min(depth, 45.0);
  rain.values[99] = 190;
  column.values[100] *= 100;
  EXPECT_THAT(find_gross_errors(std::array<const table::Column*, 2>{&column, &rain},
                                std::array{make_indices(300)}),
              testing::IsEmpty());
}

TEST(GrossErrorDetection, KeepsAnEventThatSpansSamples) {
  Random random(4);
  table::Column column = simulate_lognormal_column(300, 0.2, random);
  column.values[100] *= 100;
  column.values[101] *= 20;
  EXPECT_THAT(find_error_rows(column), testing::IsEmpty());
}

}  // namespace
}  // namespace thalweg::water
