#include "io/support.hpp"

#include <nlohmann/json.hpp>

#include "io/describe.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

TEST(StackTables, JoinsColumnsByNameAndConvertsUnits) {
  const table::Table table =
      read_table_from_strings({"date,site,TP (mg/L),pH\n2020-04-23,A,0.1,7\n",
                               "SITE;tp (µg/L);DO;Datum\nB;<50;9,5;23.04.2021\n"});
  EXPECT_EQ(format_tidy_csv(table),
            "date,site,TP (mg/L),pH,DO\n2020-04-23,A,0.1,7,\n2021-04-23,B,<0.05,,9.5\n");
  EXPECT_THAT(table, HasNote("converted_column_unit", {{"unit", "mg/L"}}));
  EXPECT_THAT(table, HasNote("absent_columns", {{"columns", HasSubstr("\"pH\"")}}));
  EXPECT_THAT(table.format_location(1, table.get_column("pH")), HasSubstr("/1, row 2"));
}

TEST(StackTables, KeepsIncompatibleUnitsInSeparateColumns) {
  EXPECT_EQ(format_tidy_csv(
                read_table_from_strings({"DO (mg/L),Fe (mg/L)\n9,1\n", "DO (%),Fe\n80,500\n"})),
            "DO (mg/L),Fe (mg/L),DO (%),Fe\n9,1,,\n,,80,500\n");
}

TEST(StackTables, ReconcilesColumnTypes) {
  const table::Table table =
      read_table_from_strings({"id,river,COD\n1,,5\n", "id,river,COD\n2b,Wye,lost\n"});
  EXPECT_EQ(format_tidy_csv(table), "id,river,COD\n1,,5\n2b,Wye,lost\n");
  EXPECT_EQ(table.get_column("COD").unreadable.size(), 1);
}

TEST(StackTables, KeepsMeasurementsNumericInAnyFileOrder) {
  const table::Table table =
      read_table_from_strings({"pH,COD\n7,lost\n", "pH,COD (µg/L)\n7,5000\n"});
  EXPECT_EQ(table.get_column("COD").type, table::ColumnType::number);
  EXPECT_EQ(format_column_cells(table, "COD"), "lost 5");
}

TEST(StackTables, ChecksumCoversEveryFile) {
  EXPECT_NE(read_table_from_strings({"pH\n7\n", "pH\n8\n"}).checksum,
            read_table_from_strings({"pH\n7\n", "pH\n9\n"}).checksum);
  EXPECT_THAT(read_table_from_strings({"pH\n7\n", "pH\n7\n"}), HasNote("duplicate_file"));
}

TEST(Tidy, OutputRoundTrips) {
  const std::string tidy_text = read_as_tidy_csv(
      "Date (MM/DD/YYYY);site;TP;note\n;;mg/L;\n03/04/2021;007;<0,05;=1+1\n03/05/2021;007;BDL;\"a, "
      "\"\"b\"\"\"\n03/06/2021;8;oops;\n03/07/2021;8;0;\n");
  EXPECT_EQ(tidy_text,
            "Date,site,TP (mg/L),note\n2021-03-04,007,<0.05,'=1+1\n2021-03-05,007,ND,\"a, "
            "\"\"b\"\"\"\n2021-03-06,8,oops,\n2021-03-07,8,0,\n");
  EXPECT_EQ(read_as_tidy_csv(tidy_text), tidy_text);
}

const std::string river_csv =
    "date,river,TP (mg/L),pH\n2021-04-24,Wye,<0.05,7\n2021-04-23 "
    "09:30,Wye,0.2,74\n2021-04-25,Wye,<0.1,x\n2021-04-26,Wye,0.4,6\n";

TEST(Inspect, ReportsRawStatisticsAsJson) {
  const auto json = nlohmann::json::parse(describe_as_json(read_table_from_string(river_csv)));
  EXPECT_EQ(json["rows"], 4);
  EXPECT_EQ(json["first_time"], "2021-04-23T09:30:00");
  EXPECT_EQ(json["columns"][1]["kind"], "category");
  EXPECT_TRUE(json["columns"][1]["mean"].is_null());
  EXPECT_EQ(json["columns"][2]["name"], "TP");
  EXPECT_EQ(json["columns"][2]["unit"], "mg/L");
  EXPECT_EQ(json["columns"][2]["censored"], 2);
  EXPECT_DOUBLE_EQ(json["columns"][2]["mean"], 0.3);
  EXPECT_EQ(json["columns"][3]["mean"], 29);
  EXPECT_EQ(json["columns"][3]["maximum"], 7);
}

TEST(Inspect, ReportsDiagnosticsAsJson) {
  const auto json = nlohmann::json::parse(
      describe_as_json(read_table_from_string("COD,pH\n<1,7\n<2,7\n5,8\n6,74\n")));
  ASSERT_EQ(json["diagnostics"].size(), json["notes"].size());
  EXPECT_EQ(json["diagnostics"][0]["code"], "out_of_range_values");
  EXPECT_EQ(json["diagnostics"][0]["message"], json["notes"][0]);
  EXPECT_EQ(json["columns"][0]["diagnostics"][0]["code"], "varying_detection_limits");
  EXPECT_EQ(json["columns"][0]["diagnostics"][0]["arguments"]["max_limit"], "2");
}

TEST(Inspect, ReportsChangesAndWarningsAsText) {
  const std::string text = describe_as_text(read_table_from_string(river_csv));
  EXPECT_THAT(text, HasSubstr("4 samples, 4 columns"));
  EXPECT_THAT(text, HasSubstr("74 (row 3)"));
  EXPECT_THAT(text, HasSubstr("2 detection limits, from 0.05 to 0.1"));
  EXPECT_THAT(text, HasSubstr("row 4, column \"pH\": \"x\" is not a number"));
}

}  // namespace
}  // namespace thalweg::io
