#include "inference/flag.hpp"

#include <gmock/gmock.h>

namespace thalweg::inference {
namespace {

constexpr DiagnosticKind input_flag{"input_flag", "missing {input}"};
constexpr DiagnosticKind row_flag{"row_flag", "unusual row"};

TEST(Flag, FormatsAsItsDiagnosticDoes) {
  const std::vector<Flag> flags{{input_flag, "{pH}"}, {input_flag, "TOC", true}, {row_flag}};
  for (const Flag& flag : flags) EXPECT_EQ(flag.format(), format_message(flag.to_diagnostic()));
  EXPECT_EQ(format_flags(flags), "missing {pH}; missing TOC (important); unusual row");
}

TEST(Flag, HasOnlyTheArgumentsThatApply) {
  using testing::Pair;
  EXPECT_THAT(Flag(row_flag).to_diagnostic().arguments, testing::IsEmpty());
  EXPECT_THAT(Flag(input_flag, "TOC", true).to_diagnostic().arguments,
              testing::ElementsAre(Pair("important", "true"), Pair("input", "TOC")));
}

}  // namespace
}  // namespace thalweg::inference
