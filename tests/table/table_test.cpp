#include "table/table.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"

namespace thalweg::table {
namespace {

Table make_alias_table() {
  return {.columns = {{"DO (mg/L)", "DO", "mg/L", {"oxygen"}},
                      {"Oxygen", "Oxygen"},
                      {"2,4-D", "2,4-D", "", {"x"}},
                      {"pH", "pH", "", {"x", "00400"}}}};
}

TEST(Table, FindsColumnByNameBeforeAlias) {
  const Table table = make_alias_table();
  EXPECT_EQ(table.get_column("do").header, "DO (mg/L)");
  EXPECT_EQ(table.get_column("oxygen").header, "Oxygen");
  EXPECT_EQ(table.get_column("00400").header, "pH");
  EXPECT_THROW(table.get_column("x"), InputError);
  EXPECT_EQ(table.parse_column_list("2,4-D,pH").size(), 2);
}

TEST(Table, KeepRowsReindexesCensoredAndUnreadableCells) {
  Table table{
      .columns = {{"TP"}}, .file_rows = {2, 3, 2, 3}, .origins = {{0, "a.csv"}, {2, "b.csv"}}};
  Column& column = table.columns[0];
  for (const Measurement cell :
       {Measurement::below(1), Measurement::exactly(2), Measurement::above(3), Measurement{}})
    column.push_back(cell);
  column.unreadable = {{3, "lost"}};
  table.keep_rows(std::vector<RowIndex>{1, 2, 3});
  EXPECT_EQ(column.format_cell(0) + column.format_cell(1), "2>3");
  EXPECT_EQ(table.format_location(column.unreadable[0].row, column), "b.csv, row 3, column \"TP\"");
}

}  // namespace
}  // namespace thalweg::table
