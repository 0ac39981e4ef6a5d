#include "document/formatting.hpp"

#include <gtest/gtest.h>

#include "base/measurement.hpp"

namespace thalweg::document {
namespace {

TEST(Formatting, KeepsThreeSignificantDigitsAndAllIntegerDigits) {
  EXPECT_EQ(format_significant(0.00051234), "0.000512");
  EXPECT_EQ(format_significant(-1.234e-20), "−1.23e-20");
  EXPECT_EQ(format_significant(-12.345), "−12.3");
  EXPECT_EQ(format_significant(123456.7), "123457");
  EXPECT_EQ(format_significant(3e40), "3.00e+40");
  EXPECT_EQ(format_significant(0), "0");
  EXPECT_EQ(format_significant(missing_value), "–");
  EXPECT_EQ(format_fixed(-0.0001, 2), "0.00");
}

TEST(Formatting, NeverRoundsFractionToZeroOrHundredPercent) {
  EXPECT_EQ(format_percent(0.999), "over 99%");
  EXPECT_EQ(format_percent(0.001), "under 1%");
  EXPECT_EQ(format_percent(1), "100%");
}

}  // namespace
}  // namespace thalweg::document
