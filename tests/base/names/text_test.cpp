#include "base/text.hpp"
#include "base/names/name_matching.hpp"

#include <gmock/gmock.h>

namespace thalweg {
namespace {

TEST(Text, NormalizesCaseAndCompatibilityCharacters) {
  EXPECT_EQ(normalize_name("BOD₅ (µg/L)"), normalize_name("bod5 (μG/l)"));
  EXPECT_NE(normalize_name("mg/L"), normalize_name("µg/L"));
}

TEST(Text, SplitsAndTrims) {
  EXPECT_THAT(split(" a, b ,,c", ','), testing::ElementsAre("a", "b", "", "c"));
  EXPECT_TRUE(split("", ',').empty());
}

TEST(Text, ParsesOnlyCompleteFiniteNumbers) {
  EXPECT_EQ(parse_number("-1.5e2"), -150);
  for (const char* text : {"", "0.o4", "nan", "inf", "1e999"}) EXPECT_FALSE(parse_number(text));
}

TEST(Text, SuggestsClosestNameOrListsChoices) {
  const std::vector<std::string> known_names{"max_depth", "subsample"};
  EXPECT_EQ(format_suggestion("max_dept", known_names), "Did you mean \"max_depth\"?");
  EXPECT_EQ(format_suggestion("CDO", split("pH,COD", ',')), "Did you mean \"COD\"?");
  EXPECT_EQ(format_suggestion("colour", known_names), "Choose from: max_depth, subsample.");
}

}  // namespace
}  // namespace thalweg
