#include <fmt/core.h>

#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

// Returns one CSV row for each day from `first_day` to `last_day` of one month.
std::string make_daily_rows(int first_day, int last_day, int shift = 0) {
  std::string rows;
  for (int day = first_day; day <= last_day; ++day)
    rows += fmt::format("2021-03-{:02},{},{}\n", day, 10 + day + shift, 40 - day);
  return rows;
}

table::Table read_two_sheets(const std::string& first_rows, const std::string& second_rows,
                             const ReadOptions& options = {}) {
  return read_table_from_string(
      make_zip({{"a.csv", "date,COD,SS\n" + first_rows}, {"b.csv", "date,COD,SS\n" + second_rows}}),
      options);
}

TEST(Duplicates, SkipsSheetContainedInAnother) {
  EXPECT_EQ(read_two_sheets(make_daily_rows(1, 20), make_daily_rows(1, 20)).row_count(), 20);
  const table::Table table = read_two_sheets(make_daily_rows(5, 12), make_daily_rows(1, 20));
  EXPECT_EQ(table.row_count(), 20);
  EXPECT_THAT(table, HasNote("contained_table", {{"source", HasSubstr("a.csv")}}));
  EXPECT_EQ(read_two_sheets(make_daily_rows(1, 20), make_daily_rows(1, 20), {.duplicates = "keep"})
                .row_count(),
            40);
}

TEST(Duplicates, RejectsPartiallyOverlappingSheets) {
  const std::string early = make_daily_rows(1, 20), late = make_daily_rows(4, 24);
  EXPECT_THAT([&] { read_two_sheets(early, late); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("--duplicates drop")));
  EXPECT_EQ(read_two_sheets(early, late, {.duplicates = "drop"}).row_count(), 24);
}

TEST(Duplicates, StacksStationsThatShareOnlyDatesOrZeros) {
  EXPECT_EQ(read_two_sheets(make_daily_rows(1, 20), make_daily_rows(1, 20, 1)).row_count(), 40);
  std::string zeros;
  for (int day = 1; day <= 20; ++day) zeros += fmt::format("2021-04-{:02},0,0\n", day);
  EXPECT_EQ(
      read_two_sheets(zeros + make_daily_rows(1, 5), zeros + make_daily_rows(1, 5, 1)).row_count(),
      50);
}

TEST(Duplicates, DropsDuplicateRowsIfMostAreRepeated) {
  const std::string text = "date,COD,SS\n" + make_daily_rows(1, 10) + make_daily_rows(1, 8);
  EXPECT_EQ(read_table_from_string(text).row_count(), 10);
  EXPECT_THAT(read_table_from_string(text), HasNote("duplicate_rows", {{"rows", "8 rows"}}));
  EXPECT_EQ(read_table_from_string(text, {.duplicates = "drop"}).row_count(), 10);
  EXPECT_EQ(read_table_from_string(text, {.duplicates = "keep"}).row_count(), 18);
  EXPECT_EQ(read_table_from_string("date,COD,SS\n" + make_daily_rows(1, 20) + make_daily_rows(1, 6))
                .row_count(),
            26);
}

TEST(Plausibility, RejectsParameterNamesBesideOneColumnOfNumbers) {
  const std::string text = "date,x,y\n2021-04-23,pH,7\n2021-04-23,COD,40\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--long \"x,y\""));
  EXPECT_EQ(read_as_tidy_csv(text, {.long_columns = "x,y"}), "date,pH,COD\n2021-04-23,7,40\n");
  EXPECT_EQ(read_table_from_string(text, {.long_columns = "no"}).row_count(), 2);
  EXPECT_THAT(get_read_error("date,x,y\n2021-04-23,pH,7\n2021-04-24,COD,90\n"),
              HasSubstr("--long"));
  EXPECT_EQ(
      read_table_from_string("date,worst,score\n2021-04-23,pH,70\n2021-04-24,COD,40\n").row_count(),
      2);
}

TEST(Plausibility, RejectsAnUnrecognisedHeaderEvenIfCellsAreSkipped) {
  const std::string rows = "1,2,3\n4,5,6\n7,8,9\n";
  EXPECT_THAT(get_read_error("a,b,c\n" + rows + "u,v,w\n" + rows, {.skip_unreadable = true}),
              HasSubstr("--header-row 5"));
}

}  // namespace
}  // namespace thalweg::io
