#include "dataset/row_filter.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"

namespace thalweg::dataset {
namespace {

constexpr double year_2001 = 978'307'200, day = 86'400;

std::string format_matches(std::string_view condition) {
  const table::Table table{.columns = {{.header = "date",
                                        .name = "date",
                                        .type = table::ColumnType::time,
                                        .values = {year_2001 - 1, year_2001,
                                                   year_2001 + 364.5 * day, year_2001 + 365 * day}},
                                       {.header = "River",
                                        .name = "River",
                                        .type = table::ColumnType::category,
                                        .values = {0, 1, 2, missing_value},
                                        .labels = {"A", "B", "C, upper"}},
                                       {.header = "PM<10",
                                        .name = "PM<10",
                                        .values = {missing_value, 1, 2, missing_value},
                                        .censored = {{0, Measurement::below(1)}}}},
                           .file_rows = {2, 3, 4, 5}};
  std::string pattern;
  for (const bool is_match : RowFilter(table, condition).matches) pattern += is_match ? 'x' : '.';
  return pattern;
}

TEST(RowFilter, ExpandsPartialDateToWholePeriod) {
  EXPECT_EQ(format_matches("date>=2001"), ".xxx");
  EXPECT_EQ(format_matches("date > 2001"), "...x");
  EXPECT_EQ(format_matches("date<=2001-12"), "xxx.");
  EXPECT_EQ(format_matches("date=2000-12-31,2002"), "x..x");
}

TEST(RowFilter, MatchesLabelListsCaseInsensitively) {
  EXPECT_EQ(format_matches("river=a,B"), "xx..");
  EXPECT_EQ(format_matches("river=C, upper"), "..x.");
  EXPECT_EQ(format_matches("river!=A"), ".xxx");
}

TEST(RowFilter, MatchesNonDetectOnlyIfWholeIntervalMatches) {
  EXPECT_EQ(format_matches("PM<10<1"), "x...");
  EXPECT_EQ(format_matches("PM<10<0.5"), "....");
  EXPECT_EQ(format_matches("PM<10>=0.5"), ".xx.");
}

TEST(RowFilter, ThrowsOnInvalidCondition) {
  for (const char* condition : {"river", "river=", "river=D", "river>A", "date>=01/02/2001",
                                "date>=2001-13", "lake=A", "PM<10=x"}) {
    EXPECT_THROW(format_matches(condition), InputError) << condition;
  }
}

}  // namespace
}  // namespace thalweg::dataset
