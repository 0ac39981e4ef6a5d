#include "features/preprocess/preprocessing.hpp"

#include <gmock/gmock.h>

namespace thalweg::features {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

const std::vector<double> training_values{1, missing_value, 1, 2, 8}, new_values{missing_value, 15};

TEST(ImputerScaler, UsesTrainingStatistics) {
  EXPECT_THAT(ImputerScaler::fit(training_values, false, {.impute = "mean"}).transform(new_values),
              ElementsAre(3, 15));
  EXPECT_THAT(
      ImputerScaler::fit(training_values, false, {.impute = "median"}).transform(new_values),
      ElementsAre(1.5, 15));
  EXPECT_THAT(ImputerScaler::fit(training_values, false, {.scale = "minmax"}).transform(new_values),
              ElementsAre(testing::IsNan(), 2));
  EXPECT_THAT(ImputerScaler::fit(training_values, false, {.impute = "mean", .scale = "z"})
                  .transform(new_values),
              ElementsAre(0, DoubleEq(12 / std::sqrt(8.5))));
}

TEST(ImputerScaler, SkipsScalingCategoriesAndHandlesConstantFeatures) {
  EXPECT_THAT(ImputerScaler::fit(training_values, true, {.impute = "mean", .scale = "z"})
                  .transform({missing_value, 2}),
              ElementsAre(1, 2));
  EXPECT_THAT(
      ImputerScaler::fit(std::vector{4.0, 4.0}, false, {.scale = "minmax"}).transform({4, 5}),
      ElementsAre(0, 1));
}

}  // namespace
}  // namespace thalweg::features
