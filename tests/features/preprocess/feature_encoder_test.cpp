#include "features/preprocess/feature_encoder.hpp"

#include <gmock/gmock.h>

#include "base/sequence.hpp"

namespace thalweg::features {
namespace {

using testing::ElementsAre;
using testing::IsNan;

table::Column make_measurement_column(const std::vector<Measurement>& cells) {
  table::Column column;
  for (const Measurement cell : cells) column.push_back(cell);
  return column;
}

TEST(FeatureEncoder, FitsCensoredSubstitutesOnTrainingRowsOnly) {
  const table::Column column = make_measurement_column({Measurement::exactly(4),
                                                        Measurement::exactly(0),
                                                        Measurement::above(9),
                                                        Measurement::not_detected(),
                                                        {},
                                                        Measurement::below(0.1),
                                                        Measurement::exactly(0.01)});
  EXPECT_THAT(FeatureEncoder::fit(column, make_indices(5)).encode(column, make_indices(7)),
              ElementsAre(4, 0, 9, 2, IsNan(), 0.05, 0.01));
}

TEST(FeatureEncoder, TreatsUninformativeDetectionLimitAsMissing) {
  std::vector<Measurement> cells{Measurement::below(501'700), Measurement::below(10)};
  for (int value = 1; value <= 30; ++value) cells.push_back(Measurement::exactly(value));
  const table::Column column = make_measurement_column(cells);
  EXPECT_THAT(FeatureEncoder::fit(column, make_indices(32)).encode(column, make_indices(2)),
              ElementsAre(IsNan(), 5));
}

TEST(FeatureEncoder, KeepsMajorityDetectionLimit) {
  std::vector<Measurement> cells(50, Measurement::below(2));
  cells.resize(65, Measurement::exactly(0.5));
  const table::Column column = make_measurement_column(cells);
  EXPECT_THAT(FeatureEncoder::fit(column, make_indices(65)).encode(column, make_indices(1)),
              ElementsAre(1));
}

TEST(FeatureEncoder, MatchesCategoriesCaseInsensitively) {
  const table::Column training{
      .type = table::ColumnType::category, .values = {0, 1, 2}, .labels = {"wet", "Dry", "storm"}};
  const table::Column new_column{.type = table::ColumnType::category,
                                 .values = {0, 1, 2, missing_value},
                                 .labels = {"storm", "WET", "dry"}};
  EXPECT_THAT(FeatureEncoder::fit(training, make_indices(2)).encode(new_column, make_indices(4)),
              ElementsAre(IsNan(), 1, 0, IsNan()));
}

}  // namespace
}  // namespace thalweg::features
