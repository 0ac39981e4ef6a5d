#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Blocks, SkipsTableWithDifferentColumns) {
  const std::string text =
      "Outfall\ndate,COD (mg/L),pH\n2021-04-23,40,7\n2021-04-24,41,8\n\n"
      "Sludge\ndate,Zinc (mg/kg),Lead (mg/kg)\n2021-04-30,900,60\n";
  EXPECT_EQ(read_as_tidy_csv(text), "date,COD (mg/L),pH\n2021-04-23,40,7\n2021-04-24,41,8\n");
  EXPECT_THAT(read_table_from_string(text),
              HasNote("skipped_blocks", {{"header_rows", HasSubstr("row 7")}}));
  EXPECT_EQ(read_as_tidy_csv(text, {.header_row = 7}),
            "date,Zinc (mg/kg),Lead (mg/kg)\n2021-04-30,900,60\n");
}

TEST(Blocks, SelectsLargestTable) {
  EXPECT_EQ(
      read_as_tidy_csv("Well,Filter,Easting,Northing\nB1,1,185745,371095\n\n"
                       "Well,Taken,Head\nB1,2021-04-23,195\nB1,2021-04-24,180\nB1,2021-04-25,167\n"
                       "B1,2021-04-26,186\n"),
      "Well,Taken,Head\nB1,2021-04-23,195\nB1,2021-04-24,180\nB1,2021-04-25,167\n"
      "B1,2021-04-26,186\n");
}

TEST(Blocks, StacksByNameWhenALoggerIsReconfigured) {
  EXPECT_EQ(read_as_tidy_csv("date,pH,TP (mg/L)\n2021-04-23,7,0.5\n"
                             "date,TP (µg/L),DO,pH\n2021-04-24,250,9,8\n"),
            "date,pH,TP (mg/L),DO\n2021-04-23,7,0.5,\n2021-04-24,8,0.25,9\n");
}

TEST(Blocks, KeepsTheTitleOfEachGroupOfRows) {
  for (const char* text :
       {"Survey\nWye\ndate,pH,DO\n2021-04-23,7,9\n\nUsk\ndate,pH,DO\n2021-04-23,8,10\n",
        "date,pH,DO\nWye\n2021-04-23,7,9\nUsk\n2021-04-23,8,10\n"}) {
    EXPECT_EQ(read_as_tidy_csv(text),
              "date,pH,DO,block\n2021-04-23,7,9,Wye\n2021-04-23,8,10,Usk\n");
  }
  EXPECT_EQ(
      read_table_from_string("date,pH\n2021-04-23,7\nprobe cleaned\n2021-04-24,8\n").columns.size(),
      2);
}

TEST(Blocks, PivotsABlockForEachParameter) {
  EXPECT_EQ(read_as_tidy_csv("BOD (mg/L)\ndate,Wye,Usk\n2021-04-23,1,2\n2021-04-24,3,4\n\n"
                             "COD (mg/L)\ndate,Wye,Usk\n2021-04-23,11,12\n2021-04-24,13,14\n"),
            "date,station,BOD (mg/L),COD (mg/L)\n2021-04-23,Wye,1,11\n2021-04-24,Wye,3,13\n"
            "2021-04-23,Usk,2,12\n2021-04-24,Usk,4,14\n");
}

TEST(Blocks, DoNotStartAtSummaryOrRemarkRows) {
  EXPECT_EQ(read_as_tidy_csv(
                "date,pH,DO\n2021-04-23,7,9\n\nStatistic,pH,DO\nMean,7,9\nMax,7,9\nMin,7,9\n"),
            "date,pH,DO\n2021-04-23,7,9\n");
  EXPECT_EQ(
      read_table_from_string("site,pH,DO,COD\nA,7,9,3\n\nB,dry,frozen,lost\nC,7,9,4\nD,7,8,5\n")
          .row_count(),
      4);
}

TEST(SeparateSeries, JoinsTagsOnTheirOwnTimes) {
  const std::string rows =
      "2021-04-23 01:00,1,2021-04-23 02:00,20\n2021-04-23 02:00,2,2021-04-23 04:00,40\n"
      "2021-04-23 03:00,3,,\n";
  for (const char* header : {"Time,FT1,Time,FT2\n", "FT1 Time,FT1,FT2 Time,FT2\n",
                             "From,2021-04-23,To,2021-04-24\n,FT1,,FT2\n"}) {
    const table::Table table = read_table_from_string(header + rows);
    EXPECT_EQ(format_column_cells(table, "FT1"), "1 2 3 _") << header;
    EXPECT_EQ(format_column_cells(table, "FT2"), "_ 20 _ 40") << header;
    EXPECT_EQ(table.find_time_column()->format_cell(3), "2021-04-23T04:00:00") << header;
  }
}

TEST(SeparateSeries, KeepsMultipleDatesOfOneSampleInOneRow) {
  EXPECT_EQ(read_table_from_string("Date,pH,Incubation date,BOD\n2021-04-23,7,2021-04-28,3\n")
                .row_count(),
            1);
}

TEST(SeparateSeries, JoinsASheetForEachParameter) {
  EXPECT_EQ(read_as_tidy_csv(make_zip({{"pH.csv", "date,Wye,Usk\n2021-04-23,7,8\n"},
                                       {"TP (mg_L).csv", "date,Usk,Wye\n2021-04-23,<0.1,0.2\n"}})),
            "date,station,pH,TP (mg_L)\n2021-04-23,Wye,7,0.2\n2021-04-23,Usk,8,<0.1\n");
  EXPECT_EQ(read_as_tidy_csv(make_zip({{"pH.csv", "date,site,pH\n2021-04-24,A,7\n"},
                                       {"DO.csv",
                                        "date,site,Value,Unit\n2021-04-23,A,9,mg/L\n"
                                        "2021-04-24,A,10,mg/L\n"}})),
            "date,site,pH,DO (mg/L)\n2021-04-23,A,,9\n2021-04-24,A,7,10\n");
}

TEST(SeparateSeries, StacksStationsThatAreNamedLikeParameters) {
  EXPECT_EQ(read_as_tidy_csv(make_zip(
                {{"TP.csv", "date,pH\n2021-04-23,7\n"}, {"TN.csv", "date,pH\n2021-04-23,8\n"}})),
            "date,pH,sheet\n2021-04-23,7,TP.csv\n2021-04-23,8,TN.csv\n");
}

TEST(Periods, AreUnpivotedFromEitherHeaderRow) {
  for (const char* text : {"site,2022.09,2022.09,2022.1,2022.1\nsite,pH,DO,pH,DO\nA,7,9,8,10\n",
                           ",Sep 2022,,Oct 2022,\nsite,pH,DO,pH,DO\nA,7,9,8,10\n",
                           "site,pH,,DO,\n,2022-09,2022-10,2022-09,2022-10\nA,7,8,9,10\n"}) {
    EXPECT_EQ(read_as_tidy_csv(text), "site,date,pH,DO\nA,2022-09-01,7,9\nA,2022-10-01,8,10\n")
        << text;
  }
}

TEST(Periods, MakeDatesOfAYearColumnAndMonthHeaders) {
  const table::Table table =
      read_table_from_string("Year,Jan,Feb,Mar,Apr,May,Jun\n2022,1,2,,4,5,6\n");
  EXPECT_EQ(format_column_cells(table, "date"),
            "2022-01-01 2022-02-01 2022-04-01 2022-05-01 2022-06-01");
  EXPECT_EQ(format_column_cells(table, "value"), "1 2 4 5 6");
  EXPECT_THAT(get_read_error("site,river,2020,2021,2022\nA,Wye,,,\n", {.header_row = 1}),
              HasSubstr("no values"));
}

TEST(Transposition, IsAutomaticWithARowOfDates) {
  EXPECT_EQ(
      read_as_tidy_csv("Item,Unit,2021-04-23,2021-04-24\nInlet COD,mg/L,400,410\nSS,mg/L,20,<5\n"),
      "date,Inlet COD (mg/L),SS (mg/L)\n2021-04-23,400,20\n2021-04-24,410,<5\n");
  const table::Table table =
      read_table_from_string(",5月1日,5月2日,5月3日\n进水COD,400,410,420\n出水TP,0.5,0.4,0.3\n");
  EXPECT_EQ(format_column_cells(table, "进水COD"), "400 410 420");
  EXPECT_EQ(table.find_time_column(), nullptr);
}

TEST(Transposition, IgnoresStationsNamedLikeParameters) {
  EXPECT_EQ(format_column_cells(
                read_table_from_string("pit,Sampled,Analysed,As\nTP-1,2021-04-23,2021-04-25,3\n"
                                       "TP-2,2021-04-24,2021-04-26,4\n"),
                "As"),
            "3 4");
}

TEST(NumericHeaders, AreAcceptedBesideANamedTimeColumn) {
  EXPECT_EQ(
      format_column_cells(read_table_from_string("time,0.5,1,2\n2021-04-23,9.5,9.1,8.2\n"), "2"),
      "8.2");
  EXPECT_THAT(get_read_error("2021-04-23,A,B,7.1\n2021-04-24,A,B,7.2\n2021-04-25,A,B,7.3\n"),
              AllOf(HasSubstr("Add a row of names"), Not(HasSubstr("--header-row"))));
}

TEST(RowWidths, AcceptsUniformlyLongRowsIfHeaderMatches) {
  EXPECT_EQ(
      read_as_tidy_csv("time\t254\t280\n2021-04-23\t1.5\t0.5\t1\n2021-04-24\t1.25\t0.75\t2\n"),
      "time,254,280,column 4\n2021-04-23,1.5,0.5,1\n2021-04-24,1.25,0.75,2\n");
  EXPECT_EQ(read_as_tidy_csv("pH,DO\n1,7.5,9.5\n2,7.25,9.25\n"),
            "column 1,pH,DO\n1,7.5,9.5\n2,7.25,9.25\n");
  EXPECT_THAT(get_read_error("date,pH\n2021-04-23,7,1\n2021-04-24,7,2\n"), HasSubstr("3 cells"));
}

TEST(UnitsRow, AcceptsDimensionlessUnitOne) {
  EXPECT_EQ(read_as_tidy_csv("depth,temperature,salinity\nm,°C,1\n3,27.5,34.5\n4,27.25,34.5\n"),
            "depth (m),temperature (°C),salinity\n3,27.5,34.5\n4,27.25,34.5\n");
}

}  // namespace
}  // namespace thalweg::io
