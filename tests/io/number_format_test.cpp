#include "io/formats/number_format.hpp"

#include <gtest/gtest.h>

namespace thalweg::io {
namespace {

struct FormatCase {
  const char* code;
  double number;
  const char* expected;
};

void expect_formatted(std::initializer_list<FormatCase> cases) {
  for (const auto& [code, number, expected] : cases)
    EXPECT_EQ(ExcelNumberFormat(code).format(number, false), expected) << code << " of " << number;
}

TEST(ExcelNumberFormat, KeepsPrefixAndSuffixQualifiers) {
  expect_formatted({{R"("<"0.00)", 0.02, "<0.02"},
                    {R"(<0.0)", 0.02, "<0.02"},
                    {R"([Blue]\<0.00)", 0.02, "<0.02"},
                    {R"(_(* "≤ "0.0_))", 0.02, "<0.02"},
                    {R"(0.00" U")", 0.02, "<0.02"},
                    {R"(0.00"L")", 0.02, "<0.02"},
                    {R"("<"General" mg/L")", 0.02, "<0.02"},
                    {R"(">"#,##0)", 2400, ">2400"}});
}

TEST(ExcelNumberFormat, SelectsTheSectionByConditionOrSign) {
  expect_formatted({{R"([<0.1]"<0.1";0.00)", 0.03, "<0.1"},
                    {R"([<0.1]"<0.1";0.00)", 0.1, "0.1"},
                    {R"([>=200]">200";[=0]"ND";0)", 200, ">200"},
                    {R"([>=200]">200";[=0]"ND";0)", 0, "ND"},
                    {R"([>=200]">200";[=0]"ND";0)", 35, "35"},
                    {R"(0.0;"<"0.0)", -0.5, "<0.5"},
                    {R"(0.0;"<"0.0)", 0, "0"},
                    {R"(0.0;;"BDL";@)", 0, "BDL"},
                    {R"(0.0;;"BDL";@)", -2, "-2"}});
}

TEST(ExcelNumberFormat, IgnoresRoundingAndDecoration) {
  for (const char* code : {"General", "0.0", R"(0.0" L")", "0.0 mg/d", "0.0;__xd800_", "0.00E+00",
                           R"(_(* #,##0_);_(* \(#,##0\);_(* "-"??_);_(@_))", R"(0;-0;"-")",
                           R"(0.0"%")", "[Red]0.0", "@", ""}) {
    expect_formatted({{code, 12.25, "12.25"}, {code, 0, "0"}, {code, -3, "-3"}});
  }
}

TEST(ExcelNumberFormat, FormatsDatesTimesAndPercentages) {
  expect_formatted({{"dd/mm/yyyy;@", 44309.5, "2021-04-23T12:00:00"},
                    {"[$-409]mmm", 44309, "2021-04-23T00:00:00"},
                    {"yyyy-mm-dd hh:mm:ss.000", 44309, "2021-04-23T00:00:00"},
                    {"h:mm AM/PM", 0.75, "18:00:00"},
                    {"[h]:mm", 1, "24:00:00"},
                    {"0.0%", 0.875, "87.5%"}});
}

}  // namespace
}  // namespace thalweg::io
