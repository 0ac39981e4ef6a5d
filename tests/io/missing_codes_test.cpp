#include "io/columns/missing_codes.hpp"

#include <string>
#include <vector>

#include "io/support.hpp"

namespace thalweg::io {
namespace {

// Returns how many values are masked in a column of `cells` and `repeat_count` copies of `others`.
std::size_t count_masked(const std::string& header, const std::string& cells,
                         const std::string& others, std::size_t repeat_count = 1) {
  const table::Table table =
      read_table_from_string(header + '\n' + cells + repeat_string(others, repeat_count));
  return table.row_count() - table.columns[0].compute_stats().detected_count;
}

TEST(MissingCodes, KeepsPlausibleValues) {
  EXPECT_EQ(count_masked("Air temperature (C)", "-9\n-9\n-9\n", "1\n12\n24\n", 20), 0);
  EXPECT_EQ(count_masked("ORP (mV)", "-99\n", "110\n150\n170\n", 20), 0);
  EXPECT_EQ(count_masked("Turbidity (NTU)", "99\n99\n", "2\n3\n5\n", 20), 0);
  EXPECT_EQ(count_masked("Flow (L/s)", "999\n999\n", "110\n130\n150\n", 20), 0);
  EXPECT_EQ(count_masked("E. coli (MPN/100mL)", "999\n", "2\n4\n7\n", 20), 0);
  EXPECT_EQ(count_masked("Water temperature (°F)", "99.9\n", "60\n70\n80\n"), 0);
  EXPECT_EQ(count_masked("Water temperature (°C)", "99\n", "95\n96\n98\n"), 0);
}

TEST(MissingCodes, MasksImplausibleCodesWithoutOtherValues) {
  EXPECT_EQ(count_masked("DO (mg/L)", "99.9\n", ""), 1);
  EXPECT_EQ(count_masked("Water temperature (°C)", "99.9\n99.9\n", "8\n15\n21\n"), 2);
  EXPECT_EQ(count_masked("Turbidity (NTU)", "999999\n", ""), 1);
  EXPECT_EQ(count_masked("Conductivity", "-9\n", ""), 1);
}

TEST(MissingCodes, RequiresMoreEvidenceForCodesNearTheDataRange) {
  EXPECT_EQ(count_masked("x", "99.9\n99.9\n", "6\n7\n8\n"), 0);
  EXPECT_EQ(count_masked("x", "99.9\n99.9\n", "6\n7\n8\n", 7), 2);
  EXPECT_EQ(count_masked("x", "-9\n-9\n", "200\n450\n900\n"), 0);
  EXPECT_EQ(count_masked("x", "-9\n-9\n-9\n", "200\n450\n900\n"), 3);
  EXPECT_EQ(count_masked("x", "-9\n", "510\n520\n530\n"), 1);
}

TEST(MissingCodes, IgnoresOtherRowsWithCellEvidence) {
  table::Column column{.header = "x", .name = "x", .values = {1, 2, 3, 9999, 9999, 999'999}};
  std::vector<Diagnostic> notes;
  mask_missing_codes(column, CodeEvidence::cell, notes);
  EXPECT_EQ(column.compute_stats().detected_count, 5);
  EXPECT_TRUE(is_missing_code(9999, column, 1, 3));
  EXPECT_FALSE(is_missing_code(9999, column, 1, 300));
}

}  // namespace
}  // namespace thalweg::io
