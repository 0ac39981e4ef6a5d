#include "features/variables/z_scores.hpp"

#include <gmock/gmock.h>

#include "support/variables.hpp"

namespace thalweg::features {
namespace {

using testing::ElementsAre;

TEST(ZScores, DropUninformativeVariablesAndLogTransformSkewedOnes) {
  VariableValues non_detects = make_variable({1, 1, 2, 2, 2, 2});
  non_detects.is_censored.flip();
  const ZScores z(std::vector{
      make_variable({1, 3, 1, 3, missing_value, missing_value}), make_variable({7, 7, 7, 7, 7, 7}),
      make_variable({1, 2, missing_value, missing_value, missing_value, missing_value}),
      non_detects, make_variable({1, 10, 100, 1000, 10000, missing_value})});
  EXPECT_THAT(z.variables, ElementsAre(0, 4));
  EXPECT_THAT(z.samples, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(z.get_imputed_values()[0], ElementsAre(-1, 1, -1, 1, 0));
  EXPECT_NEAR(z.values[1][4], std::sqrt(2), 1e-12);
}

}  // namespace
}  // namespace thalweg::features
