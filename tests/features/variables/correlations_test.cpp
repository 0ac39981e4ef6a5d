#include "features/variables/correlations.hpp"

#include <gmock/gmock.h>

#include "support/variables.hpp"

namespace thalweg::features {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;
using testing::IsNan;

TEST(Correlations, MatchSciPyOnPairwiseCompleteSamples) {
  const auto load_with_missing = [](const char* name) {
    return make_variable(map_to_vector(get_reference_values(name), [](double value) {
      return value < 0 ? missing_value : value;
    }));
  };
  const Correlation actual = compute_correlations(
      std::vector{load_with_missing("/correlation/x"), load_with_missing("/correlation/y")})[1][0];
  EXPECT_THAT(actual,
              FieldsAre(41, DoubleNear(get_reference_values("/correlation/pearson")[0], 1e-12),
                        DoubleNear(get_reference_values("/correlation/spearman")[0], 1e-12)));
}

TEST(Correlations, AreNanIfVariableIsNeverDetected) {
  VariableValues non_detects = make_variable({0.5, 0.5, 1, 1});
  non_detects.is_censored.flip();
  EXPECT_THAT(compute_correlations(std::vector{non_detects, make_variable({1, 2, 3, 4})})[0][1],
              FieldsAre(4, IsNan(), IsNan()));
}

}  // namespace
}  // namespace thalweg::features
