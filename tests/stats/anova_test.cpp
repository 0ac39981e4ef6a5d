#include "stats/anova.hpp"

#include <gmock/gmock.h>

#include "support/descriptive_reference.hpp"

namespace thalweg::stats {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsNan;

TEST(Anova, MatchesSciPy) {
  for (const std::string pointer : {"/anova/0", "/anova/1", "/anova/2"}) {
    const Anova actual = Anova::compute(get_reference_values(pointer + "/one"),
                                        get_reference_values(pointer + "/other"));
    EXPECT_NEAR(actual.f / get_reference_values(pointer + "/f")[0], 1, 1e-10);
    EXPECT_NEAR(actual.p / get_reference_values(pointer + "/p")[0], 1, 1e-9);
  }
}

TEST(Anova, HandlesConstantAndEmptyGroups) {
  const std::vector<double> ones{1, 1}, twos{2, 2};
  EXPECT_THAT(Anova::compute(ones, twos), FieldsAre(HUGE_VAL, 0));
  EXPECT_THAT(Anova::compute(ones, ones), FieldsAre(IsNan(), IsNan()));
  EXPECT_THAT(Anova::compute({}, ones), FieldsAre(IsNan(), IsNan()));
}

TEST(Holm, ScalesByRemainingTestCountAndStaysMonotone) {
  EXPECT_THAT(adjust_holm({0.01, 0.04, missing_value, 0.03, 0.005}),
              ElementsAre(DoubleEq(0.03), DoubleEq(0.06), IsNan(), DoubleEq(0.06), DoubleEq(0.02)));
  EXPECT_THAT(adjust_holm({0.6, 0.7}), ElementsAre(1, 1));
}

}  // namespace
}  // namespace thalweg::stats
