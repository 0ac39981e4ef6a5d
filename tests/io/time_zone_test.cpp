#include "table/time_zone.hpp"

#include "io/describe.hpp"
#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

TEST(TimeZone, IsReadFromCellsColumnsAndHeaders) {
  for (const char* text :
       {"time,pH\n2022-07-05T09:30:00-04:00,7\n", "time,pH\n2022-07-05 09:30 -0400,7\n",
        "time,pH\n5 Jul 2022 9:30 AM EDT,7\n", "time,tz_cd,pH\n2022-07-05 09:30,EDT,7\n",
        "time,UTC offset,pH\n2022-07-05 09:30,-4,7\n",
        "time,TimeZone,pH\n2022-07-05 09:30,America/New_York,7\n",
        "date,time,pH\n2022-07-05,09:30 EDT,7\n", "date,Time (EDT),pH\n2022-07-05,09:30,7\n",
        "\"Date Time, GMT-04:00\",pH\n2022-07-05 09:30,7\n"}) {
    const table::Table table = read_table_from_string(text);
    EXPECT_EQ(table.find_time_column()->format_cell(0), "2022-07-05T09:30:00") << text;
    EXPECT_EQ(table::get_first_utc_offset(table), -4 * 3600) << text;
  }
}

TEST(TimeZone, KeepsLocalTimesOfOneZone) {
  const std::string tidy = read_as_tidy_csv(
      "date,time,tz,pH\n2022-01-05,09:30,CST,7\n2022-07-05,09:30,CDT,8\n2022-08-05,,CDT,9\n");
  EXPECT_EQ(tidy,
            "date,pH,time zone\n2022-01-05T09:30:00,7,UTC-06:00\n"
            "2022-07-05T09:30:00,8,UTC-05:00\n2022-08-05,9,\n");
  EXPECT_EQ(read_as_tidy_csv(tidy), tidy);
}

TEST(TimeZone, KeepsLocalTimesIfStationsDifferOnlyInDaylightSaving) {
  EXPECT_EQ(format_column_cells(read_table_from_string(
                                    "site,time\nA,2022-07-05 09:30 EST\nB,2022-07-05 10:00 EDT\n"),
                                "time"),
            "2022-07-05T09:30:00 2022-07-05T10:00:00");
}

TEST(TimeZone, ConvertsToOneOffsetWhereAnHourRepeats) {
  const std::string expected = "2021-10-31T02:30:00 2021-10-31T03:15:00";
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string("time\n2021-10-31T02:30+02:00\n2021-10-31T02:15+01:00\n"), "time"),
      expected);
  EXPECT_EQ(format_column_cells(read_table_from_string("time\n2021-10-31 02:30\n2021-10-31 02:15\n",
                                                       {.time_zone = "Europe/Madrid"}),
                                "time"),
            expected);
}

TEST(TimeZone, SeparatesTheSamplesOfALongTable) {
  const table::Table table = read_table_from_string(
      "date,time,time zone,site,parameter,value\n2022-11-06,01:30,PDT,A,pH,7\n"
      "2022-11-06,01:30,PST,A,pH,8\n");
  EXPECT_EQ(format_column_cells(table, "pH"), "7 8");
  EXPECT_EQ(format_column_cells(table, "date"), "2022-11-06T01:30:00 2022-11-06T02:30:00");
}

TEST(TimeZone, OrdersTheReadingsOfAUsgsSensor) {
  const table::Table table = read_table_from_string(
      "site_no\tdatetime\ttz_cd\t01_00060\t01_00060_cd\n15s\t20d\t6s\t14n\t10s\n"
      "1\t2022-11-06 01:45\tMDT\t4\tA:R\n1\t2022-11-06 01:00\tMST\tIce\tP\n");
  EXPECT_EQ(format_column_cells(table, "datetime"), "2022-11-06T01:45:00 2022-11-06T02:00:00");
  EXPECT_EQ(format_column_cells(table, "00060"), "4 _");
}

TEST(TimeZone, ConvertsStackedFilesToFirstOffset) {
  const std::string zoned_csv = "time,pH\n2022-07-05T09:30+09:00,7\n";
  const table::Table table = read_table_from_strings({zoned_csv, "time,pH\n2022-07-05T00:15Z,8\n"});
  EXPECT_EQ(format_column_cells(table, "time"), "2022-07-05T09:30:00 2022-07-05T09:15:00");
  EXPECT_THAT(table, HasNote("unified_utc_offsets", {{"offset", "UTC+09:00"}}));
  const std::string unzoned_csv = "time,pH\n2022-07-05 00:15,8\n";
  EXPECT_THAT(read_table_from_strings({zoned_csv, unzoned_csv}), HasNote("assumed_utc_offset"));
  EXPECT_EQ(
      format_tidy_csv(read_table_from_strings({zoned_csv, unzoned_csv}, {.time_zone = "UTC"})),
      format_tidy_csv(table));
}

TEST(TimeZone, DoesNotShiftDateOnlyValues) {
  EXPECT_EQ(read_as_tidy_csv("date,pH\n2021-01-01T00:00+01:00,7\n2021-07-01T00:00-05:00,8\n"),
            "date,pH\n2021-01-01,7\n2021-07-01,8\n");
}

TEST(TimeZone, ReportsUnknownZone) {
  const std::string text = "time,tz,pH\n2022-07-05 09:30,EDT,7\n2022-07-06 09:30,XYZ,7\n";
  EXPECT_THAT(read_table_from_string(text),
              HasNote("unknown_time_zones", {{"counts", HasSubstr("\"XYZ\" (1)")}}));
  EXPECT_THAT(get_read_error(text, {.time_zone = "Europe/Atlantis"}),
              HasSubstr("not a known zone"));
}

}  // namespace
}  // namespace thalweg::io
