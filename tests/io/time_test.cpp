#include "io/support.hpp"

#include <rapidcheck.h>

#include <array>
#include <ctime>

#include "io/parse/date.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

std::string parse_time_cells(const std::vector<std::string>& cells, const ReadOptions& options = {},
                             const std::string& header = "date") {
  std::string text = header + "\tpH\n";
  for (const std::string& cell : cells) text += cell + "\t7.5\n";
  const table::Table table = read_table_from_string(text, options);
  return format_column_cells(table, table.find_time_column()->header);
}

TEST(TimeParsing, ParsesCommonDateFormats) {
  for (const char* cell :
       {"2021-04-23", "2021/4/23", "2021.04.23", "2021. 4. 23.", "23/04/2021", "4/23/21", "23.4.21",
        "23-Apr-21", "23APR2021", "Friday, April 23rd, 2021", "23 de abril de 2021",
        "2021년 4월 23일", "2021年4月23日", "20210423", "44309"}) {
    EXPECT_EQ(parse_time_cells({cell}), "2021-04-23") << cell;
  }
  EXPECT_EQ(parse_time_cells({"2021-04", "Apr 2021", "Apr-21", "04/2021"}),
            "2021-04-01 2021-04-01 2021-04-01 2021-04-01");
}

TEST(TimeParsing, PreservesLocalTimeOfDay) {
  for (const char* cell :
       {"2021-04-23T14:05", "2021-04-23 14:05:00.2", "2021-04-23T14:05:00+09:00",
        "2021-04-23T14:05:00Z", "4/23/2021 2:05 PM", "2021-04-23 오후 2:05", "23APR2021:14:05:00",
        "23APR21:14:05", "44309.586805556", "1619186700"}) {
    EXPECT_EQ(parse_time_cells({cell}), "2021-04-23T14:05:00") << cell;
  }
  EXPECT_EQ(parse_time_cells({"2021-04-23 9:30-10:30", "2021-04-24 9:30-11:00"}),
            "2021-04-23T09:30:00 2021-04-24T09:30:00");
  EXPECT_EQ(parse_time_cells({"4/23/2021 12:30 AM", "4/23/2021 12:30 PM", "2021-04-23 24:00"}),
            "2021-04-23T00:30:00 2021-04-23T12:30:00 2021-04-24");
}

TEST(TimeParsing, IgnoresControlCharacterAfterTime) {
  EXPECT_EQ(parse_time_cells({"2021-04-23 2:05\x1c"}), "2021-04-23T02:05:00");
  EXPECT_EQ(read_table_from_string("pH,2021-04-23 2:05\x1c\n7,1\n8,2\n").row_count(), 2);
}

TEST(TimeParsing, AgreesWithTheCLibrary) {
  EXPECT_TRUE(rc::check([] {
    const std::time_t time = *rc::gen::resize(100, rc::gen::inRange(-600'000'000L, 2'500'000'000L));
    const auto format =
        *rc::gen::element<std::string>("%FT%T", "%d/%m/%y %I:%M:%S %p", "%a %b %e, %Y %T");
    std::array<char, 64> text;
    std::strftime(text.data(), text.size(), format.c_str(), std::gmtime(&time));
    const auto date = parse_date(text.data());
    RC_ASSERT(date && date->to_time(DateOrder::dmy) == static_cast<double>(time));
  }));
}

TEST(TimeParsing, InfersDateOrderPerColumn) {
  EXPECT_EQ(parse_time_cells({"03/04/2021", "13/04/2021"}), "2021-04-03 2021-04-13");
  EXPECT_EQ(parse_time_cells({"03/04/2021", "03/14/2021"}), "2021-03-04 2021-03-14");
  EXPECT_EQ(parse_time_cells({"03.04.2021"}), "2021-04-03");
  EXPECT_EQ(parse_time_cells({"03/04/2021"}, {}, "Date (MM/DD/YYYY)"), "2021-03-04");
  EXPECT_EQ(parse_time_cells({"03/04/21"}, {.date_order = "ymd"}), "2003-04-21");
}

TEST(TimeParsing, AssumesTwoDigitYearIsLastUnlessRowsBecomeUnsorted) {
  EXPECT_THAT(get_read_error(
                  "date\n21/04/03\n21/04/17\n21/05/01\n21/05/15\n21/06/02\n21/06/16\n21/07/04\n"),
              HasSubstr("year first or last"));
  EXPECT_EQ(parse_time_cells({"15/01/20", "15/07/20", "15/01/21"}),
            "2020-01-15 2020-07-15 2021-01-15");
}

TEST(TimeParsing, RejectsAmbiguousOrMixedDateOrder) {
  EXPECT_THAT(
      get_read_error("date,pH\n03/04/2021,7\n05/04/2021,7\n"),
      HasSubstr("row 2, column \"date\": \"03/04/2021\" may have the day or the month first"));
  EXPECT_THAT(get_read_error("date,pH\n13/04/2021,7\n04/14/2021,7\n"), HasSubstr("--date-order"));
  EXPECT_THAT(get_read_error("date,pH\n2021-02-28,7\n2021-02-30,7\n"),
              HasSubstr("\"2021-02-30\" is not a time"));
}

TEST(TimeParsing, AppliesMissingOptionToDates) {
  EXPECT_EQ(parse_time_cells({"1900-01-01", "2021-04-23"}, {.missing = {"1900-01-01"}}),
            "_ 2021-04-23");
}

TEST(TimeParsing, JoinsDateAndTimeColumns) {
  EXPECT_EQ(read_as_tidy_csv("Time,Date,pH\n9:30,2021-04-23,7\n,2021-04-24,7\n"),
            "Date,pH\n2021-04-23T09:30:00,7\n2021-04-24,7\n");
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string("date,time,pH\n2021-04-23,930,7\n2021-04-24,1415,7\n"), "date"),
      "2021-04-23T09:30:00 2021-04-24T14:15:00");
}

TEST(TimeParsing, BuildsDateFromComponentColumns) {
  const table::Table table =
      read_table_from_string("pH,Day,Month,Year,Hour\n7,23,April,2021,6\n7,1,12,1999,0\n");
  EXPECT_EQ(format_column_cells(table, "date"), "2021-04-23T06:00:00 1999-12-01");
  EXPECT_EQ(table.get_column("Year").role, table::ColumnRole::time);
}

TEST(TimeParsing, PrefersTheTimeOfSampling) {
  EXPECT_EQ(read_table_from_string("Analysis date,Sample date,pH\n2021-04-25,2021-04-23,7\n")
                .find_time_column()
                ->header,
            "Sample date");
  EXPECT_THAT(read_table_from_string("Analysis date,Sample date,pH\n05/04/2021,2021-04-03,7\n"),
              HasNote("dates_kept_as_text"));
}

TEST(TimeParsing, ReadsCompactTimestamps) {
  for (const char* cell : {"20210423140500", "202104231405", "20210423T140500", "20210423 1405",
                           "20210423_140500", "20210423 14:05", "14:05 23/04/2021"}) {
    EXPECT_EQ(parse_time_cells({cell}, {}, "COLLECTION_START"), "2021-04-23T14:05:00") << cell;
  }
  EXPECT_EQ(parse_time_cells({"2021042314", "2021042324"}), "2021-04-23T14:00:00 2021-04-24");
  EXPECT_EQ(read_table_from_string("Sample ID,pH\n20210423140500,7\n").find_time_column(), nullptr);
  EXPECT_EQ(read_table_from_string("cells,pH\n20210423,7\n").find_time_column(), nullptr);
}

TEST(TimeParsing, ReadsEpochTimesUnderAnyTimeHeader) {
  for (const char* header : {"Time (sec)", "unix_time", "epoch", "ts", "created_at"}) {
    for (const char* cell : {"1619186700", "1619186700000", "1619186700000000000"})
      EXPECT_EQ(parse_time_cells({cell}, {}, header), "2021-04-23T14:05:00")
          << header << ' ' << cell;
  }
  // The first cell is also valid as the timestamp 2021-04-23 14:00.
  EXPECT_EQ(parse_time_cells({"2021042314", "2021042399"}),
            "2034-01-16T16:38:34 2034-01-16T16:39:59");
  EXPECT_EQ(read_table_from_string("volume,pH\n1619186700,7\n").find_time_column(), nullptr);
}

TEST(TimeParsing, RestoresDatesThatASpreadsheetSwapped) {
  EXPECT_EQ(
      parse_time_cells({"2022-02-03", "2022-09-03", "16/03/2022", "23/03/2022", "2022-06-04"}),
      "2022-03-02 2022-03-09 2022-03-16 2022-03-23 2022-04-06");
  EXPECT_EQ(
      parse_time_cells({"2022-03-02", "2022-03-09", "16/03/2022", "23/03/2022", "2022-04-06"}),
      "2022-03-02 2022-03-09 2022-03-16 2022-03-23 2022-04-06");
}

TEST(TimeParsing, RejectsPossiblySwappedUnsortedDates) {
  const std::vector<std::string> cells{"2020-02-03", "16/03/2022", "2021-09-03"};
  EXPECT_THAT(get_read_error("date\n2020-02-03\n16/03/2022\n2021-09-03\n"),
              HasSubstr("--date-order dmy if it is 2020-03-02, or --date-order ymd"));
  EXPECT_EQ(parse_time_cells(cells, {.date_order = "dmy"}), "2020-03-02 2022-03-16 2021-03-09");
  EXPECT_EQ(parse_time_cells(cells, {.date_order = "ymd"}), "2020-02-03 2022-03-16 2021-09-03");
}

TEST(TimeParsing, InfersTheOrderFromOutsideTheColumn) {
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string("date,Month,pH\n06/02/2023,Jun,7\n06/05/2023,Jun,7\n"), "date"),
      "2023-06-02 2023-06-05");
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string("date,time,pH\n06/02/2023,23:45,7\n07/02/2023,00:00,7\n"), "date"),
      "2023-02-06T23:45:00 2023-02-07");
  EXPECT_EQ(format_column_cells(
                read_table_from_string("date,Report date,pH\n06/02/2023,06/20/2023,7\n"), "date"),
            "2023-06-02");
}

TEST(TimeParsing, AdvancesEndOfDayMidnightInRegularSeries) {
  EXPECT_EQ(parse_time_cells(
                {"2021-04-23 22:00", "2021-04-23 23:00", "2021-04-23 0:00", "2021-04-24 1:00"}),
            "2021-04-23T22:00:00 2021-04-23T23:00:00 2021-04-24 2021-04-24T01:00:00");
  EXPECT_EQ(parse_time_cells(
                {"2021-04-23 9:10", "2021-04-23 14:00", "2021-04-23 0:00", "2021-04-24 9:00"}),
            "2021-04-23T09:10:00 2021-04-23T14:00:00 2021-04-23 2021-04-24T09:00:00");
}

TEST(TimeParsing, ReportsSelectedDateColumnAndAppliesTimeOption) {
  const std::string text = "Logged,Sampled on,pH\n2021-04-25,2021-04-23,7\n";
  EXPECT_THAT(read_table_from_string(text),
              HasNote("selected_time_column",
                      {{"column", "\"Sampled on\""}, {"other_columns", "\"Logged\""}}));
  EXPECT_EQ(read_table_from_string(text, {.time = "logged"}).find_time_column()->header, "Logged");
  EXPECT_THAT(get_read_error(text, {.time = "pH"}), HasSubstr("has no dates"));
  EXPECT_THAT(get_read_error(text, {.time = "Loged"}), HasSubstr("Did you mean \"Logged\""));
  EXPECT_EQ(format_column_cells(read_table_from_string("x,pH\n1619186700,7\n", {.time = "x"}), "x"),
            "2021-04-23T14:05:00");
  EXPECT_EQ(read_table_from_string("Date,Stamp,pH\n2021-04-23,2021-04-23 09:30,7\n")
                .find_time_column()
                ->header,
            "Stamp");
}

TEST(TimeParsing, BuildsDateFromBuoyColumnsOrDayOfYear) {
  EXPECT_EQ(format_column_cells(
                read_table_from_string("#YY MM DD hh mm TEMP SAL\n#yr mo dy hr mn degC psu\n"
                                       "2021 04 23 14 05 9.5 MM\n2021 04 23 14 20 9.6 31.5\n"),
                "date"),
            "2021-04-23T14:05:00 2021-04-23T14:20:00");
  EXPECT_EQ(
      format_column_cells(read_table_from_string("Year,DOY,pH\n2020,60,7\n2020,61.5,7\n"), "date"),
      "2020-02-29 2020-03-01T12:00:00");
}

TEST(TimeParsing, DoesNotParseMeasurementAsDate) {
  EXPECT_EQ(read_table_from_string("flow,time,pH\n44309,0,7\n44310,15,7\n").find_time_column(),
            nullptr);
}

TEST(TimeParsing, AppliesAMeridiemColumn) {
  const std::string expected =
      read_as_tidy_csv("Date,DO\n2021-04-23 00:30,1\n2021-04-23 15:00,2\n");
  EXPECT_EQ(read_as_tidy_csv("Date,Time,AM/PM,DO\n2021-04-23,12:30,AM,1\n2021-04-23,3:00,PM,2\n"),
            expected);
  EXPECT_EQ(read_as_tidy_csv("Date,Time,Half,DO\n2021-04-23,1230,am,1\n2021-04-23,300,p.m.,2\n"),
            expected);
  EXPECT_EQ(read_as_tidy_csv("Date,AM/PM,DO\n2021-04-23 12:30,AM,1\n2021-04-23 3:00,PM,2\n"),
            expected);
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string("Date,Shift,DO\n2021-04-23,AM,1\n2021-04-23,PM,2\n"), "Shift"),
      "AM PM");
}

TEST(TimeParsing, ForwardFillsDateUnlessTimeDecreases) {
  const table::Table table =
      read_table_from_string("Date,Time,DO\n2021-04-23,8:00,1\n,14:00,2\n,20:00,3\n,2:00,4\n");
  EXPECT_EQ(table.find_time_column()->values[2] - table.find_time_column()->values[0], 12 * 3600);
  EXPECT_EQ(table.find_time_column()->format_cell(3), "");
  EXPECT_THAT(table, HasNote("filled_dates", {{"dates", "2 empty dates"}}));
  EXPECT_THAT(table, HasNote("undated_rows", {{"rows", "1 row"}}));
}

}  // namespace
}  // namespace thalweg::io
