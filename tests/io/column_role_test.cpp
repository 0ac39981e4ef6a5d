// Columns that qualify results under headers that no dialect lists, and long tables that are
// recognised by their structure.
#include <fmt/core.h>

#include <string>
#include <string_view>

#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;
using testing::Not;

// Returns a long table whose column `header` has `marked` for the first zinc result, and `unmarked`
// for all others.
std::string make_flagged_table(std::string_view header, std::string_view marked,
                               std::string_view unmarked) {
  return fmt::format(
      "site,date,parameter,value,unit,{0}\n"
      "A,2022-05-17,Zinc,2,ug/L,{1}\nA,2022-05-17,Copper,6,ug/L,{2}\n"
      "A,2022-05-24,Zinc,9,ug/L,{2}\nA,2022-05-24,Copper,7,ug/L,{2}\n",
      header, marked, unmarked);
}

std::string read_flagged_zinc(std::string_view header, std::string_view marked,
                              std::string_view unmarked) {
  return format_column_cells(read_table_from_string(make_flagged_table(header, marked, unmarked)),
                             "Zinc");
}

TEST(LongColumnRoles, AppliesCensoringFlags) {
  EXPECT_EQ(read_flagged_zinc("BDL", "Yes", "No"), "<2 9");
  EXPECT_EQ(read_flagged_zinc("isLessThan", "true", "false"), "<2 9");
  EXPECT_EQ(read_flagged_zinc("Less than", "x", ""), "<2 9");
  EXPECT_EQ(read_flagged_zinc("Cen type", "Left", "not"), "<2 9");
  EXPECT_EQ(read_flagged_zinc("Cen type", "Right", "not"), ">2 9");
}

TEST(LongColumnRoles, RejectsInvalidResults) {
  EXPECT_EQ(read_flagged_zinc("Valid", "N", "Y"), "_ 9");
  EXPECT_EQ(read_flagged_zinc("Rejected", "1", "0"), "_ 9");
  EXPECT_EQ(read_flagged_zinc("Quality", "Bad", "Good"), "_ 9");
  EXPECT_EQ(read_flagged_zinc("Quality", "24", "192"), "_ 9");
}

TEST(LongColumnRoles, AppliesOnlyCommentsAboutDetectionLimits) {
  EXPECT_EQ(read_flagged_zinc("Comment", "Below detection limit", "rain"), "<2 9");
  EXPECT_EQ(read_flagged_zinc("Comment", "less than a litre taken", "rain"), "2 9");
  const std::string text = make_flagged_table("Comment", "copper was under the LOQ", "");
  EXPECT_THAT(get_read_error(text), HasSubstr("--qualifier"));
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string(text, {.qualifiers = {"copper was under the LOQ=keep"}}), "Zinc"),
      "2 9");
}

TEST(LongColumnRoles, RejectsUnknownFlagsOfSingleResults) {
  const std::string text = make_flagged_table("Merknad", "L", "");
  EXPECT_THAT(get_read_error(text), HasSubstr("--qualifier \"L=below\""));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.qualifiers = {"L=below"}}), "Zinc"),
            "<2 9");
  EXPECT_THAT(get_read_error(make_flagged_table("Non-compliant", "Y", "N")),
              HasSubstr("--qualifier"));
}

TEST(LongColumnRoles, RejectsUnknownFlagOnEveryResultOfAParameter) {
  EXPECT_THAT(get_read_error("site,parameter,value,m\nA,Zinc,2,kl\nA,Copper,6,\nB,Zinc,2,kl\n"),
              HasSubstr("--qualifier \"kl=below\""));
}

TEST(LongColumnRoles, AcceptsFlagsOfSamplesAndOfParameters) {
  const table::Table table = read_table_from_string(
      "site,date,parameter,value,unit,rain,accredited,weather\n"
      "A,2022-05-17,Zinc,2,ug/L,Y,Y,Bad\nA,2022-05-17,Copper,6,ug/L,Y,N,Bad\n"
      "A,2022-05-24,Zinc,9,ug/L,N,Y,Good\nA,2022-05-24,Copper,7,ug/L,N,N,Good\n");
  EXPECT_EQ(format_column_cells(table, "Zinc"), "2 9");
  EXPECT_EQ(format_column_cells(table, "rain"), "Y N");
}

TEST(LongColumnRoles, SeparatesFractions) {
  for (const std::string& text :
       {make_flagged_table("Filtered", "Y", "N"), make_flagged_table("Portion", "Dissolved", ""),
        make_flagged_table("Fraction code", "D", "T")})
    EXPECT_EQ(format_column_cells(read_table_from_string(text), "Zinc, dissolved"), "2 _") << text;
}

TEST(LongColumnRoles, ConvertsBases) {
  const table::Table table = read_table_from_string(
      "site,parameter,value,unit,Given as\nA,Nitrate,2,mg/L,N\nB,Nitrate,3,mg/L,N\n"
      "C,Nitrate,22.13,mg/L,NO3\n");
  EXPECT_NEAR(table.get_column("Nitrate").values[2], 5, 0.01);
}

TEST(LongColumnRoles, PairsEachLimitWithItsUnit) {
  const table::Table table = read_table_from_string(
      "site,parameter,result,unit,qualifier,MDL,MDL units,RL,RL units\n"
      "A,Zinc,,mg/L,U,900,ng/L,4,ug/L\nB,Zinc,,mg/L,U,500,ng/L,,\nC,Zinc,0.3,mg/L,,,,,\n");
  EXPECT_EQ(format_column_cells(table, "Zinc"), "<0.004 <0.0005 0.3");
}

TEST(LongColumnRoles, TakesCensoredResultsFromTextButNotFromStandards) {
  EXPECT_EQ(read_flagged_zinc("As reported", "<2.00", ""), "<2 9");
  EXPECT_EQ(read_flagged_zinc("As reported", "<4.00", ""), "<4 9");
  EXPECT_EQ(read_flagged_zinc("Standard", "<50.0", "<50.0"), "2 9");
}

TEST(LongStructure, PivotsLabelsThatTheCatalogueLacks) {
  EXPECT_EQ(read_as_tidy_csv("date,ting,tall,enhet\n2022-05-17,Foo,1,mg/L\n2022-05-17,Bar,2,mS/m\n"
                             "2022-05-24,Foo,3,mg/L\n2022-05-24,Bar,4,mS/m\n"),
            "date,Foo (mg/L),Bar (mS/m)\n2022-05-17,1,2\n2022-05-24,3,4\n");
  EXPECT_EQ(read_as_tidy_csv("date,tag,value\n2022-05-17,QT1,1\n2022-05-17,QT2,2\n"
                             "2022-05-24,QT1,3\n2022-05-24,QT2,4\n"),
            "date,QT1,QT2\n2022-05-17,1,2\n2022-05-24,3,4\n");
}

TEST(LongStructure, PivotsParameterNamesUnderAnyHeader) {
  EXPECT_EQ(read_as_tidy_csv("date,p,value\n2022-05-17,pH,7\n2022-05-17,COD,20\n"),
            "date,pH,COD\n2022-05-17,7,20\n");
}

TEST(LongStructure, DoesNotPivotStationsOfOneParameter) {
  const table::Table table = read_table_from_string(
      "date,lake,value,unit\n2022-05-17,Esk,1,mg/L\n2022-05-17,Wast,2,mg/L\n2022-05-17,Elter,3,mg/"
      "L\n"
      "2022-05-24,Esk,4,mg/L\n2022-05-24,Wast,5,mg/L\n2022-05-24,Elter,6,mg/L\n");
  EXPECT_EQ(format_column_cells(table, "value"), "1 2 3 4 5 6");
}

TEST(LongStructure, AddsNoNoteForLabelsThatResembleSymbols) {
  EXPECT_THAT(
      read_table_from_string(
          "date,state,pH,COD\n2022-05-17,CA,7,20\n2022-05-18,MN,8,30\n2022-05-19,AL,7,25\n"),
      Not(HasNote("long_format")));
}

TEST(WideColumnRoles, AppliesFlagsNamedAfterAColumn) {
  const table::Table table =
      read_table_from_string("Cu,Cu BDL,Zn (ug/L),Zn_ND\n1,Y,5,0\n2,N,6,1\n");
  EXPECT_EQ(format_column_cells(table, "Cu"), "<1 2");
  EXPECT_EQ(format_column_cells(table, "Zn"), "5 <6");
  EXPECT_EQ(format_column_cells(read_table_from_string("DO,DO quality\n9,High\n2,Bad\n"), "DO"),
            "9 2");
}

TEST(WideColumnRoles, RejectsUnknownQualifiers) {
  const std::string text = "Cu,Cu qualifier,pH\n1,QX,7\n2,,8\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--qualifier \"QX=below\""));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.qualifiers = {"QX=below"}}), "Cu"),
            "<1 2");
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.qualifiers = {"QX=keep"}}), "Cu"),
            "1 2");
}

TEST(WideColumnRoles, AppliesUnitColumns) {
  EXPECT_EQ(read_as_tidy_csv("TN,TN unit,pH\n2,mg/L,7\n<500,ug/L,8\n"),
            "TN (mg/L),pH\n2,7\n<0.5,8\n");
  EXPECT_EQ(read_as_tidy_csv("site,result,units\nA,2,mg/L\nB,500,ug/L\n"),
            "site,result (mg/L)\nA,2\nB,0.5\n");
  EXPECT_THAT(get_read_error("site,low,high,units\nA,1,2,mg/L\nB,300,500,ug/L\n"),
              HasSubstr("has several units"));
}

TEST(WideColumnRoles, ParsesUnitsWithNestedBrackets) {
  const table::Table table = read_table_from_string("site,Nitrates (mg(NO3)/L)\nA,12\nB,14\n");
  EXPECT_EQ(table.get_column("Nitrates").unit, "mg(NO3)/L");
}

}  // namespace
}  // namespace thalweg::io
