#include "base/names/label.hpp"

#include <gmock/gmock.h>

namespace thalweg {
namespace {

TEST(Label, MatchesVariantsOfOneSpelling) {
  for (const char* variant :
       {"ST JOHN", "St. John", "St.John", " St  John.", "Ｓｔ\u00a0John", "St\tJohn,"})
    EXPECT_EQ(normalize_label(variant), "st john") << variant;
}

TEST(Label, KeepsMeaningfulPunctuation) {
  for (const auto& [first, second] :
       {std::pair{"1.1", "11"}, {"A+", "A-"}, {"W-1", "W1"}, {".", ""}})
    EXPECT_NE(normalize_label(first), normalize_label(second));
}

TEST(LabelIndex, PrefersTheSameSpelling) {
  const LabelIndex index(std::vector<std::string>{"Weir", "Weir."});
  EXPECT_EQ(index.find("WEIR."), 1);
  EXPECT_EQ(index.find("weir;"), 0);
  EXPECT_EQ(index.find("Ford"), std::nullopt);
}

}  // namespace
}  // namespace thalweg
