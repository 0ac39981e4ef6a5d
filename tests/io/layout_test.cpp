#include "base/sequence.hpp"
#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

TEST(Layout, SkipsTitleAndLoggerPreamble) {
  const std::string text =
      "Sonde export\nSerial:,1234\n\n,MEAN:,7.2,9.5\n,SENSOR:,A1,B2\n"
      "date,site,pH,DO\n2021-04-23,A,7.1,9\n2021-04-24,A,7.3,10\n2021-04-25,A,7.2,9.5\n2021-04-26,"
      "A,7.2,9.5\n";
  EXPECT_EQ(format_column_cells(read_table_from_string(text), "pH"), "7.1 7.3 7.2 7.2");
  EXPECT_THAT(
      read_table_from_string(text),
      HasNote("skipped_preamble", {{"header_row", "6"}, {"rows", HasSubstr("rows 1-2, 4-5")}}));
}

TEST(Layout, DistinguishesPreambleFromHeaderOfSameWidth) {
  for (const std::string preamble : {"Site:,Upper weir\n", "Site,Upper weir\nOperator,Agency\n"}) {
    const std::string table = "date,stage\n2021-04-23,1\n2021-04-24,2\n2021-04-25,3\n";
    EXPECT_EQ(read_as_tidy_csv(preamble + table), table);
  }
}

TEST(Layout, DistinguishesCommentsFromHashPrefixedHeader) {
  EXPECT_EQ(read_as_tidy_csv("# made, by, hand, today\n# pH,DO\n7,9\n# moved the probe\n8,10\n"),
            "pH,DO\n7,9\n8,10\n");
  EXPECT_EQ(read_as_tidy_csv("#,pH\n1,7\n2,8\n"), "#,pH\n1,7\n2,8\n");
}

TEST(Layout, ReadsUnitsRow) {
  EXPECT_EQ(read_as_tidy_csv("site,Temp,pH,TP\n,C,-,(mg/L)\nA,4,7,0.1\n"),
            "site,Temp (C),pH,TP (mg/L)\nA,4,7,0.1\n");
}

TEST(Layout, SkipsLoggerAggregationRow) {
  const table::Table table = read_table_from_string(
      "TOA5,Weir,CR1000,1,OS,x.CR1\nTIMESTAMP,RECORD,Temp\nTS,RN,Deg C\n,Smp,Avg\n"
      "2021-04-23 00:15,0,7.1\n2021-04-23 00:30,1,7.2\n2021-04-23 00:45,2,NAN\n");
  EXPECT_EQ(format_column_cells(table, "Temp"), "7.1 7.2 _");
  EXPECT_THAT(table, HasNote("skipped_preamble", {{"rows", HasSubstr("rows 1, 4")}}));
}

TEST(Layout, JoinsMultiRowHeader) {
  EXPECT_EQ(read_as_tidy_csv("Plant "
                             "report\ndate,Influent,,Effluent,\n,COD,SS,COD,SS\n,mg/L,mg/L,mg/L,mg/"
                             "L\n2021-04-23,400,200,40,10\n2021-04-24,410,210,41,11\n"),
            "date,Influent COD (mg/L),Influent SS (mg/L),Effluent COD (mg/L),Effluent SS "
            "(mg/L)\n2021-04-23,400,200,40,10\n2021-04-24,410,210,41,11\n");
}

TEST(Layout, OmitsGroupPrefixFromUniqueNames) {
  const table::Table table = read_table_from_string(
      "Sample,,Field,,Laboratory\ndate,site,pH,DO,COD\n2021-04-23,A,7,9,12\n2021-04-24,B,7,9,14\n");
  EXPECT_EQ(format_column_cells(table, "COD"), "12 14");
  EXPECT_EQ(table.get_column("site").role, table::ColumnRole::station);
}

TEST(Layout, KeepsFirstDataRowWithTextValues) {
  EXPECT_EQ(read_table_from_string("site,pH,DO\nA,dry,dry\nB,7,9\nC,7,9\nD,7,9\n").row_count(), 4);
  EXPECT_EQ(read_table_from_string("site,pH,DO\nA,,\nB,7,9\nC,7,9\n").get_column("pH").header,
            "pH");
}

TEST(Layout, ExcludesAndReportsNonDataRows) {
  const table::Table table = read_table_from_string(
      "site,pH,DO\n-,-,-\nA,7,9\nsite,pH,DO\nB,8,11\n\nMean,7.5,10\nND = not detected\n");
  EXPECT_EQ(format_column_cells(table, "site"), "A B");
  EXPECT_THAT(table, HasNote("repeated_header_rows", {{"rows", "row 4"}}));
  EXPECT_THAT(table, HasNote("summary_rows", {{"rows", "row 7"}}));
  EXPECT_THAT(table, HasNote("text_rows", {{"rows", "row 8"}}));
  EXPECT_EQ(read_table_from_string("site,date,pH\nMax,2021-04-23,7\nB,2021-04-23,8\n").row_count(),
            2);
}

TEST(Layout, DetectsSummaryLabelInDateColumn) {
  EXPECT_EQ(read_table_from_string("date,pH\n2021-04-23,7\n2021-04-24,8\nAverage (n = 2),7.5\n")
                .row_count(),
            2);
}

TEST(Layout, RejectsLongRowsAndReportsShortRows) {
  EXPECT_THAT(get_read_error("site,pH,DO\nA,7,9\nB, upper,7,9\nC,7,9\n"),
              HasSubstr("row 3: it has 4 cells"));
  EXPECT_THAT(read_table_from_string("site,pH,DO\nA,7\nB,7,9\n"),
              HasNote("short_rows", {{"rows", "row 2"}}));
  const table::Table truncated = read_table_from_string("site,COD,DO\nA,125,9\nB,12");
  EXPECT_EQ(truncated.row_count(), 1);
  EXPECT_THAT(truncated, HasNote("truncated_last_row"));
}

TEST(Layout, MakesColumnNamesUnique) {
  const table::Table table =
      read_table_from_string(",COD,COD,COD,DO (mg/L),DO (%)\n0,1,2,3,9,80\n");
  EXPECT_EQ(read_as_tidy_csv(",COD,COD,COD,\n0,1,2,3,\n"), "column 1,COD,COD #2,COD #3\n0,1,2,3\n");
  EXPECT_THAT(table, HasNote("duplicate_header", {{"column", "COD #2"}}));
  EXPECT_EQ(table.columns[4].name, "DO (mg/L)");
}

TEST(Layout, RequiresHeaderRowOptionForNumericHeader) {
  EXPECT_THAT(get_read_error("254,280\n0.1,0.2\n0.3,0.4\n"), HasSubstr("--header-row 1"));
  EXPECT_EQ(read_as_tidy_csv("a,b\n254,280\n0.1,0.2\n", {.header_row = 2}), "254,280\n0.1,0.2\n");
  EXPECT_THAT(get_read_error("a,b\n1,2\n", {.header_row = 9}), HasSubstr("row 9 is empty"));
}

TEST(Layout, RequiresTransposeOptionForAmbiguousOrientation) {
  const std::string text =
      "Certificate\nsite,unit,A,B\npH,,7,8\nDO,mg/L,9,10\nCOD,mg/L,<2,5\nTP,mg/L,1,2\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--transpose"));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.transpose = true}), "COD (mg/L)"),
            "<2 5");
}

TEST(Layout, UnpivotsDateColumns) {
  EXPECT_EQ(read_as_tidy_csv(
                "site,parameter,2021-01-15,2021-02-15,2021-03-15\nA,pH,7,,8\nA,DO,9,10,11\n"),
            "site,date,pH,DO\nA,2021-01-15,7,9\nA,2021-02-15,,10\nA,2021-03-15,8,11\n");
}

TEST(Qualifier, AppliesToColumnWithMatchingName) {
  const table::Table table = read_table_from_string(
      "pH,As,As flag,Pb_RMRK,Pb_CONC,Zn,Zn "
      "censored\n7,1,<,.,2,5,TRUE\n7,3,J,U,4,6,FALSE\n7,9,R,U,,7,FALSE\n");
  EXPECT_EQ(format_column_cells(table, "As"), "<1 3 _");
  EXPECT_EQ(format_column_cells(table, "Pb_CONC"), "2 <4 ND");
  EXPECT_EQ(format_column_cells(table, "Zn"), "<5 6 7");
  EXPECT_THAT(table, HasNote("rejected_values", {{"counts", HasSubstr("\"R\" (1)")}}));
}

TEST(Qualifier, AppliesToAdjacentColumnIfUnambiguous) {
  EXPECT_EQ(read_as_tidy_csv("site,As,flag,Pb,flag\nA,1,<,2,\nB,3,,4,>\n"),
            "site,As,Pb\nA,<1,2\nB,3,>4\n");
  EXPECT_EQ(read_as_tidy_csv("pH,,As\n7,<,1\n7,,3\n"), "pH,As\n7,<1\n7,3\n");
  EXPECT_THAT(get_read_error("pH,flag,As\n7,<,1\n7,,3\n"), HasSubstr("unclear which values"));
}

TEST(ColumnRoleInference, IsInferredFromHeader) {
  const table::Table table = read_table_from_string(
      "Site ID,Sample No,Lat,agency_cd,Comments,river,Cd,COD,Lot number,Well depth (m),Water "
      "quality index\n"
      "00123,1,51.2,7,fine,Wye,0.1,12,44,30,71.5\n");
  const std::vector<table::ColumnRole> roles = map_to_vector(table.columns, &table::Column::role);
  using enum table::ColumnRole;
  EXPECT_THAT(roles,
              testing::ElementsAre(station, identifier, coordinate, code, free_text, measurement,
                                   measurement, measurement, identifier, measurement, measurement));
  EXPECT_EQ(format_column_cells(table, "site id"), "00123");
}

TEST(ColumnRoleInference, DoesNotParseStateCodeAsNonDetect) {
  EXPECT_EQ(format_column_cells(read_table_from_string("state,As\nND,1\nND,2\nSD,3\n"), "state"),
            "ND ND SD");
}

TEST(ColumnRoleInference, TreatsUniqueLabelsAsText) {
  std::string text = "ref,river,pH\n";
  for (int row = 0; row < 50; ++row)
    text += "t" + std::to_string(row) + (row % 2 == 0 ? ",Wye,7\n" : ",Usk,7\n");
  EXPECT_EQ(read_table_from_string(text).get_column("ref").type, table::ColumnType::text);
  EXPECT_EQ(read_table_from_string(text).get_column("river").type, table::ColumnType::category);
}

TEST(ColumnNames, ResolveByAlias) {
  const table::Table table = read_table_from_string(
      "Dissolved oxygen (DO) (mg/l),Temp °C,Chemical Oxygen Demand,\"2,4-D [µg/L]\"\n9,4,12,0.1\n");
  EXPECT_EQ(format_column_cells(table, "do"), "9");
  EXPECT_EQ(format_column_cells(table, "dissolved oxygen"), "9");
  EXPECT_EQ(format_column_cells(table, "temp"), "4");
  EXPECT_EQ(format_column_cells(table, "COD"), "12");
  EXPECT_EQ(format_column_cells(table, "2,4-D"), "0.1");
}

TEST(Layout, ExcludesGuidelineRows) {
  const table::Table table = read_table_from_string(
      "Site,As,Pb\nW1,1,3\nW2,4,1\nCity Limits,5,2\nWHO limit (2017),10,10\n");
  EXPECT_EQ(format_column_cells(table, "As"), "1 4 5");
  EXPECT_THAT(table, HasNote("limit_rows", {{"first_cell", HasSubstr("WHO limit")}}));
}

TEST(Layout, AcceptsRowNumberInUnitsRow) {
  const table::Table table =
      read_table_from_string(",Temp,DO\n0,°C,%\n1,14.5,92\n2,14.6,93\n3,14.7,94\n");
  EXPECT_EQ(format_column_cells(table, "DO"), "92 93 94");
  EXPECT_EQ(table.columns[0].role, table::ColumnRole::identifier);
  EXPECT_EQ(table.columns[2].unit, "%");
}

TEST(Layout, MetadataAndLoggerDiagnosticsAreNotMeasurements) {
  const table::Table table = read_table_from_string(
      "index,Lab Ref,ProviderName,Battery V,sitelatitude,BOD method "
      "5210\n0,7,a,6.1,51.5,2\n1,8,b,6.0,51.6,3\n");
  const std::vector<table::ColumnRole> roles = map_to_vector(table.columns, &table::Column::role);
  EXPECT_THAT(roles,
              testing::ElementsAre(table::ColumnRole::identifier, table::ColumnRole::identifier,
                                   table::ColumnRole::code, table::ColumnRole::code,
                                   table::ColumnRole::coordinate, table::ColumnRole::measurement));
  EXPECT_EQ(table.columns[3].type, table::ColumnType::number);
}

TEST(Layout, KeepsASampleThatBeginsWithANonDetect) {
  for (const std::string cell : {"<LOQ", "< LOD", "<MDL", "below detection limit"}) {
    const table::Table table =
        read_table_from_string("As,pH\n12,7\n9,7.5\n" + cell + ",8\nLOQ,0.1\n");
    EXPECT_EQ(format_column_cells(table, "pH"), "7 7.5 8") << cell;
  }
}

TEST(Layout, RejectsInputExceedingSizeLimits) {
  EXPECT_THAT(get_read_error(repeat_string("a,", 16'384) + "a\n1\n"), HasSubstr("16384 columns"));
  std::string units = "parameter,value,unit\n", dates = "station";
  for (int i = 0; i < 300; ++i) {
    units += "TP,1,u" + std::to_string(i) + '\n';
    dates += ',' + std::to_string(1801 + i) + "-01-01";
  }
  EXPECT_THAT(get_read_error(units), HasSubstr("50 units for one parameter"));
  EXPECT_THAT(get_read_error(dates + '\n' + std::string(1 << 20, 'x') + repeat_string(",1.5", 300) +
                             '\n' + "B" + repeat_string(",1.5", 300) + '\n'),
              HasSubstr("expands past the limit"));
}

TEST(Layout, TruncatesLongHeader) {
  const table::Table table =
      read_table_from_string("pH," + repeat_string("µ (a) ", 50'000) + "\n7,1\n");
  EXPECT_LE(table.columns.at(1).header.size(), 400);
  EXPECT_THAT(table.columns[1].header,
              testing::AllOf(testing::StartsWith("µ (a) µ"), testing::EndsWith("...")));
}

}  // namespace
}  // namespace thalweg::io
