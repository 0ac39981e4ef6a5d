#include <gmock/gmock.h>

#include <cmath>

#include "base/error.hpp"
#include "water/oxygen.hpp"
#include "water/quality_curves.hpp"
#include "water/range.hpp"

namespace thalweg::water {
namespace {

TEST(OxygenSaturation, MatchesBensonAndKrauseForFreshWater) {
  for (const auto& [celsius, expected] :
       {std::pair{0, 14.621}, {10, 11.288}, {20, 9.092}, {30, 7.559}})
    EXPECT_NEAR(compute_oxygen_saturation(celsius, 0, 0), expected, 5e-4);
}

// Standard tables give 7.4 mg/L for seawater at 20 °C, and 78% of the sea-level value at 2,000 m.
TEST(OxygenSaturation, DecreasesWithSalinityAndAltitude) {
  EXPECT_NEAR(compute_oxygen_saturation(20, 35, 0), 7.40, 0.01);
  EXPECT_NEAR(compute_oxygen_saturation(20, 0, 2000) / compute_oxygen_saturation(20, 0, 0), 0.78,
              0.005);
  EXPECT_TRUE(std::isnan(compute_oxygen_saturation(68, 0, 0)));
}

// A mistyped coefficient would appear as a discontinuity between two segments.
TEST(QualityCurves, AreBoundedAndNearlyContinuous) {
  const std::vector<std::pair<double (*)(double), double>> curves{
      {compute_oxygen_subindex, 140},   {compute_ph_subindex, 14},
      {compute_bod_subindex, 40},       {compute_nitrogen_subindex, 120},
      {compute_phosphate_subindex, 12}, {compute_turbidity_subindex, 99},
      {compute_solids_subindex, 600},   {compute_coliform_subindex, 500}};
  for (const auto& [curve, max_value] : curves) {
    for (int step = 0; step < 20'000; ++step) {
      const double subindex = curve(max_value * step / 20'000),
                   next_subindex = curve(max_value * (step + 1) / 20'000);
      ASSERT_TRUE(subindex > 0 && subindex <= 100) << max_value << ' ' << step;
      ASSERT_NEAR(subindex, next_subindex, 4.5) << max_value << ' ' << step;
    }
    EXPECT_TRUE(std::isnan(curve(missing_value)));
  }
  EXPECT_EQ(compute_oxygen_subindex(141), 50);
}

TEST(Range, ParsesUpperLowerAndTwoSidedLimits) {
  const table::Column arsenic{.header = "As (mg/L)", .name = "As", .unit = "mg/L"};
  EXPECT_EQ(Range::parse("10ug/L", arsenic), (Range{.upper = 0.01}));
  EXPECT_EQ(Range::parse("5..", arsenic), (Range{.lower = 5}));
  EXPECT_EQ(Range::parse(">=5", arsenic), (Range{.lower = 5}));
  EXPECT_EQ(Range::parse("6.5..8.5 ug/L", arsenic), (Range{0.0065, 0.0085}));
  for (const char* text : {"..", "9..6", "high"})
    EXPECT_THROW(Range::parse(text, arsenic), InputError);
  EXPECT_THROW(Range::parse("5", {.header = "DO", .name = "DO"}), InputError);
}

}  // namespace
}  // namespace thalweg::water
