#include <string>

#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

TEST(Certificate, ReadsSamplesUnitsAndNonDetectsAfterPreamble) {
  const table::Table table = read_table_from_string(
      "Acme Laboratories,Tel 555 0100,,,,,\nClient:,Town water,,,,Job:,J12\n\n"
      ",,,Sample ID:,W1,W2,\n,,,Date sampled:,2021-04-23,2021-04-24,\n"
      "Analyte,Method,Units,LOD,,,\nGeneral,,,,,,\npH,4500,-,0.1,7.2,7.4,\n"
      "Nitrate,300,mg/L,0.05,ND,1.5,\nMetals,,,,,,\nLead,200.8,ug/L,1,< 2,3,\n");
  EXPECT_EQ(format_column_cells(table, "Sample ID"), "W1 W2");
  EXPECT_EQ(format_column_cells(table, "Date sampled"), "2021-04-23 2021-04-24");
  EXPECT_EQ(format_column_cells(table, "pH"), "7.2 7.4");
  EXPECT_EQ(format_column_cells(table, "Nitrate (mg/L)"), "<0.05 1.5");
  EXPECT_EQ(format_column_cells(table, "Lead (ug/L)"), "<2 3");
  EXPECT_EQ(table.columns.size(), 5);
}

TEST(Certificate, IgnoresLimitsAndGuidelinesBesideDatedColumns) {
  EXPECT_EQ(read_as_tidy_csv("Parameter,Unit,LOD,Class II,2021-04-23,2021-04-30,Mean\n"
                             "Zinc,ug/L,5,100,<LOD,8,6\nCOD,mg/L,2,15,12,14,13\n"),
            "date,Zinc (ug/L),COD (mg/L)\n2021-04-23,<5,12\n2021-04-30,8,14\n");
}

TEST(Certificate, KeepsADatedColumnOfText) {
  const table::Table table = read_table_from_string(
      "Parameter,Unit,2021-04-23,2021-04-30,2021-05-07\nCOD,mg/L,12,spilt jar,14\n"
      "Zinc,ug/L,6,,8\n");
  EXPECT_EQ(table.row_count(), 3);
  EXPECT_EQ(table.get_column("COD").unreadable.size(), 1);
}

TEST(Certificate, AppliesQualifierColumns) {
  EXPECT_EQ(read_as_tidy_csv(",Date:,2021-04-23,,2021-04-30,\nAnalyte,Units,Result,Q,Result,Q\n"
                             "Zinc,ug/L,5,U,8,\nCopper,ug/L,3,J,2,U\n"),
            "Date,Zinc (ug/L),Copper (ug/L)\n2021-04-23,<5,3\n2021-04-30,8,<2\n");
}

TEST(Certificate, JoinsPagesBySample) {
  const auto make_page = [](const std::string& samples, const std::string& results) {
    return ",,Sample:," + samples + "\n,,Date:,2021-04-23,2021-04-24\nTest,Units,LOR,,\n" + results;
  };
  const table::Table table = read_table_from_string(make_page("A,B", "COD,mg/L,2,10,11\n") +
                                                    make_page("A,B", "Zinc,ug/L,1,3,4\n") +
                                                    make_page("C,D", "COD,mg/L,2,12,13\n"));
  EXPECT_EQ(format_column_cells(table, "Sample"), "A B C D");
  EXPECT_EQ(format_column_cells(table, "COD"), "10 11 12 13");
  EXPECT_EQ(format_column_cells(table, "Zinc"), "3 4 _ _");
}

TEST(Certificate, RequiresTheTransposeOptionWithoutDates) {
  const std::string text =
      "Parameter,Unit,MDL,North,South\nLead,ug/L,1,ND,2\nCOD,mg/L,2,8,9\npH,,,7,8\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--transpose"));
  EXPECT_EQ(read_as_tidy_csv(text, {.transpose = true}),
            "sample,Lead (ug/L),COD (mg/L),pH\nNorth,<1,8,7\nSouth,2,9,8\n");
  EXPECT_THAT(get_read_error("ion,a,b\nchloride,1,2\nsulfate,30,40\nnitrate,5,6\nx,1,1\ny,2,2\n"),
              HasSubstr("--transpose"));
}

TEST(RepeatedHeader, ConvertsAChangedUnit) {
  const table::Table table = read_table_from_string(
      "Date,Zinc,pH\n,mg/L,\n2021-04-23,0.25,7\nDate,Zinc,pH\n,ug/L,\n2021-04-24,500,8\n");
  EXPECT_EQ(format_column_cells(table, "Zinc"), "0.25 0.5");
  EXPECT_EQ(table.columns.size(), 3);
}

TEST(RepeatedHeader, AppliesReorderedColumnGroups) {
  const table::Table table = read_table_from_string(
      ",Influent,Effluent\nDate,COD,COD\n,mg/L,mg/L\n2021-04-23,400,40\n"
      ",Effluent,Influent\nDate,COD,COD\n,mg/L,mg/L\n2021-04-24,41,410\n");
  EXPECT_EQ(format_column_cells(table, "Influent COD"), "400 410");
}

TEST(RepeatedHeader, MayOutnumberTheDataRows) {
  std::string text;
  for (const char* row : {"2021-04-23,400,40\n", "2021-04-24,410,41\n", "2021-04-25,420,42\n"})
    text += std::string(",Influent,Effluent\nDate,COD,COD\n,mg/L,mg/L\n") + row;
  EXPECT_EQ(read_as_tidy_csv(text),
            "Date,Influent COD (mg/L),Effluent COD (mg/L)\n"
            "2021-04-23,400,40\n2021-04-24,410,41\n2021-04-25,420,42\n");
}

}  // namespace
}  // namespace thalweg::io
