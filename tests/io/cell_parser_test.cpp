#include "io/parse/cell_parser.hpp"

#include <gtest/gtest.h>

namespace thalweg::io {
namespace {

TEST(CellParser, ReadsSentinelsAndDeclaredValuesAsMissing) {
  const std::vector<std::string> missing_texts{" off ", "77"};
  const CellParser parser({}, missing_texts);
  for (const char* cell : {"", "n/a", "-999", "-999 ug/L", "off", "77", "77.0"})
    EXPECT_TRUE(parser.parse(cell).value().measurement.is_missing()) << cell;
  EXPECT_EQ(parser.parse("<77").value().measurement.high, 77);
  EXPECT_FALSE(parser.parse("3.o1"));
}

TEST(CellParser, AppliesNumberFormat) {
  EXPECT_EQ(CellParser({}, {}).parse("1.234").value().measurement.low, 1.234);
  const CellParser parser({SeparatorRole::grouping, SeparatorRole::decimal}, {});
  EXPECT_EQ(parser.parse("1.234").value().measurement.low, 1234);
}

}  // namespace
}  // namespace thalweg::io
