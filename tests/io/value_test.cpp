#include "io/support.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include "io/parse/result.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

// Returns `cell` as parsed in a column of plain numbers, or "unreadable".
std::string parse_value_cell(const std::string& cell) {
  const table::Table table =
      read_table_from_string("pH\tx (mg/L)\n7.1\t1.5\n7.2\t" + cell + "\n7.3\t2.5\n");
  const table::Column& column = table.get_column("x");
  return column.unreadable.empty() ? column.format_cell(1) : "unreadable";
}

TEST(ValueParsing, ParsesLeftAndRightCensoredValues) {
  for (const char* cell :
       {"<0.05", "< 0.05", "<=0.05", "≤0.05", "＜0.05", "<0,05", "0.05 U", "0.05L", "ND (0.05)",
        "ND<0.05", "<0.05 mg/L", "<50 µg/L", "less than 0.05"}) {
    EXPECT_EQ(parse_value_cell(cell), "<0.05") << cell;
  }
  for (const char* cell : {">2400", "≥ 2,400", ">2.4E+03", ">2.4*10E3", ">2.4 × 10^3"})
    EXPECT_EQ(parse_value_cell(cell), ">2400") << cell;
}

TEST(ValueParsing, DistinguishesNonDetectsMissingValuesAndZeros) {
  for (const char* cell : {"ND", "n.d.", "BDL", "<LOQ", "< LD", "<", "<0.000", "Not detected",
                           "정량한계미만", "未检出", "n.n."}) {
    EXPECT_EQ(parse_value_cell(cell), "ND") << cell;
  }
  for (const char* cell : {"", "NA", "n/a", "NaN", "null", "-", "---", "*", "#DIV/0!", "#N/A",
                           "-9999", "-999.9", "not sampled"}) {
    EXPECT_EQ(parse_value_cell(cell), "") << cell;
  }
  EXPECT_EQ(parse_value_cell("0"), "0");
}

TEST(ValueParsing, ParsesEstimatedValues) {
  for (const char* cell : {"E0.5", "0.5 J", "~0.5", "+0.5", "'0.5", "０．５", "500 ug/L"})
    EXPECT_EQ(parse_value_cell(cell), "0.5") << cell;
}

TEST(ValueParsing, ReadsAbsentAsANonDetectOnlyAmongNumbers) {
  EXPECT_EQ(parse_value_cell("Absent"), "ND");
  const table::Table table = read_table_from_string(
      "E. coli,FC,enterococci,pH\nAbsent,ND,Absent,7\nPresent,Detected,Absent,8\n");
  for (const char* name : {"E. coli", "FC", "enterococci"})
    EXPECT_EQ(table.get_column(name).type, table::ColumnType::category) << name;
}

TEST(ValueParsing, DoesNotSuggestMissingOptionForAboveRangeResults) {
  for (const std::string cell : {"TNTC", "Present", ">LOQ"}) {
    EXPECT_THAT(get_read_error("E. coli,pH\n12,7\nxx,7\n" + cell + ",8\n"),
                testing::AllOf(HasSubstr("row 4"), HasSubstr("as in >200"),
                               testing::Not(HasSubstr("--missing"))));
  }
}

TEST(ValueParsing, MarksMalformedCellsUnreadable) {
  for (const char* cell : {"0.o4", "1-2", "1..2", "1,2,3", "12 34", "inf", "1e999", "2×10³",
                           "5 NTU", "TNTC", ">LOQ", "<-1", "(5)", "1/2", "0x10"}) {
    EXPECT_EQ(parse_value_cell(cell), "unreadable") << cell;
  }
}

TEST(ValueParsing, ReportsLocationOfUnreadableCell) {
  const std::string text = "pH,TP (mg/L)\n7,0.1\n7,0.o4\n7,-1\n";
  EXPECT_THAT(get_read_error(text),
              HasSubstr("row 3, column \"TP (mg/L)\": \"0.o4\" is not a number"));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.missing = {"0.o4", "-1.0"}}), "TP"),
            "0.1 _ _");
}

TEST(ValueParsing, InfersThousandsSeparatorFromOtherCells) {
  EXPECT_EQ(format_column_cells(read_table_from_string("pH\tFC\n7.1\t1,200\n7.2\t300\n"), "FC"),
            "1200 300");
  EXPECT_EQ(format_column_cells(read_table_from_string("pH\tFC\n7,1\t1,200\n7,2\t300\n"), "FC"),
            "1.2 300");
  EXPECT_EQ(format_column_cells(read_table_from_string("pH\tFC\n7,1\t1.200\n7,2\t300\n"), "FC"),
            "1200 300");
  EXPECT_THAT(read_table_from_string("pH\tFC\n7,1\t1.200\n7,2\t300\n"),
              HasNote("inferred_decimal_mark", {{"cell", "1.200"}, {"value", "1200"}}));
  EXPECT_EQ(format_column_cells(
                read_table_from_string("pH\tFC\n7.1\t1.200\n7.2\t1,5\n7.3\t1,937\n"), "FC"),
            "1.2 1.5 1.937");
}

TEST(ValueParsing, RejectsAmbiguousSeparatorAmongThreeDigitIntegers) {
  const std::string text = "pH\tEC\n7.1\t350\n7.2\t1.003\n7.3\t926\n7.4\t641\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--decimal"));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.decimal = "comma"}), "EC"),
            "350 1003 926 641");
  EXPECT_EQ(format_column_cells(read_table_from_string(text + "7.5\t2.5\n"), "EC"),
            "350 1.003 926 641 2.5");
  EXPECT_THAT(get_read_error("pH\tEC\n7,1\t350\n7,2\t1,003\n7,3\t926\n7,4\t641\n"),
              HasSubstr("--decimal"));
}

TEST(ValueParsing, RejectsAmbiguousSeparatorWithoutEvidence) {
  const std::string text = "pH\tFC\n7\t1,200\n8\t300\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--decimal"));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.decimal = "point"}), "FC"),
            "1200 300");
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.decimal = "comma"}), "FC"),
            "1.2 300");
}

TEST(ValueParsing, ParsesLocaleSpecificNumberFormats) {
  using LocaleSeparators = std::pair<std::string, char>;
  EXPECT_TRUE(rc::check([] {
    const long cents = *rc::gen::inRange(0L, 100'000'000'000L);
    const auto [group_separator, decimal_separator] = *rc::gen::element(
        LocaleSeparators{",", '.'}, LocaleSeparators{".", ','}, LocaleSeparators{"\u202f", ','},
        LocaleSeparators{"'", '.'}, LocaleSeparators{"", ','});
    std::string text = std::to_string(cents / 100);
    for (int index = static_cast<int>(text.size()) - 3; index > 0; index -= 3)
      text.insert(index, group_separator);
    const auto parsed =
        parse_result(fmt::format("{}{}{:02}", text, decimal_separator, cents % 100), {});
    RC_ASSERT(parsed && parsed->measurement.low == static_cast<double>(cents) / 100);
  }));
}

TEST(ValueParsing, MatchesStrtodExactly) {
  EXPECT_TRUE(rc::check([] {
    const std::string text =
        fmt::format("{:.{}f}", *rc::gen::inRange(0L, 1L << 60) / 1e9, *rc::gen::inRange(0, 14));
    RC_ASSERT(read_table_from_string("x,y\n" + text + ",0.5\n").get_column("x").values[0] ==
              std::strtod(text.c_str(), nullptr));
  }));
}

TEST(ValueParsing, MasksAndReportsOnlyImpossibleValues) {
  const table::Table table = read_table_from_string(
      "pH,COD (mg/L),Temp (°F),COD change (mg/L),ORP\n74,-3,150,-3,-200\n2.1,90000,250,1,5\n");
  EXPECT_EQ(format_column_cells(table, "pH"), "_ 2.1");
  EXPECT_EQ(format_column_cells(table, "COD"), "_ 90000");
  EXPECT_EQ(format_column_cells(table, "Temp"), "150 _");
  EXPECT_EQ(format_column_cells(table, "COD change"), "-3 1");
  EXPECT_EQ(format_column_cells(table, "ORP"), "-200 5");
  EXPECT_THAT(table, HasNote("out_of_range_values", {{"column", "pH"}, {"cells", "74 (row 2)"}}));
  EXPECT_DOUBLE_EQ(table.get_column("pH").raw_stats.mean(), 38.05);
}

TEST(ValueParsing, ReadsInstrumentStatesAsMissing) {
  for (const char* cell : {"Bad", "Comm Fail", "I/O Timeout", "Calc Failed", "Pt Created", "Eqp",
                           "ZFl", "Dry", "MM", "#-1", "[-11059] No Good Data For Calculation"}) {
    EXPECT_EQ(parse_value_cell(cell), "") << cell;
  }
  EXPECT_EQ(parse_value_cell("Over Range"), "unreadable");
  EXPECT_EQ(format_column_cells(read_table_from_string("weather,pH\nDry,7\nWet,8\n"), "weather"),
            "Dry Wet");
  EXPECT_EQ(format_column_cells(read_table_from_string("weather,pH\nDry,7\nDry,8\n"), "weather"),
            "Dry Dry");
  EXPECT_EQ(read_table_from_string("tag,pH\nBad,7\nBad,8\n").get_column("tag").type,
            table::ColumnType::number);
}

std::string parse_value_column(std::string cells) {
  std::ranges::replace(cells, ' ', '\n');
  return format_column_cells(read_table_from_string("x\n" + cells + '\n'), "x");
}

TEST(ValueParsing, MasksOutlyingMissingValueCodes) {
  EXPECT_EQ(parse_value_column("0.4 999999 0.7 0.2"), "0.4 _ 0.7 0.2");
  EXPECT_EQ(parse_value_column("-12 -99.9 25 3 9.97e36"), "-12 _ 25 3 _");
  EXPECT_EQ(parse_value_column("5.5 -8888 32767 6.5 32767 7"), "5.5 _ _ 6.5 _ 7");
  EXPECT_THAT(read_table_from_string("x\n1\n2\n3\n99999\n99999\n"),
              HasNote("missing_value_codes", {{"counts", "\"99999\" (2)"}}));
}

TEST(ValueParsing, MasksImpossibleCodeAtAnyFrequency) {
  const table::Table table = read_table_from_string("TP (mg/L)\n0.2\n" + repeat_string("-1\n", 12));
  EXPECT_EQ(table.get_column("TP").compute_stats().detected_count, 1);
  EXPECT_EQ(
      format_column_cells(read_table_from_string("Chloride (mg/L),COD (mg/L)\n1500000,1500000\n"),
                          "Chloride"),
      "_");
}

TEST(ValueParsing, AppliesNerrsFlags) {
  EXPECT_EQ(read_as_tidy_csv(
                "pH,NH4F,F_NH4F\n7,0.5,<0>\n7,0.25,<-4> [SBL] (CHB)\n7,9,<-3> [GQR]\n7,1,<1>\n"),
            "pH,NH4F\n7,0.5\n7,<0.25\n7,\n7,1\n");
}

TEST(ValueParsing, KeepsExtremesThatOnlyResembleCodes) {
  for (const char* cells : {"40 999 310 12", "85 99 72 99 91", "-4 -9 12 -9 3", "30 -9 250 120",
                            "12 240000 35 240000 8", "2400 9999 5200 9999 800"}) {
    EXPECT_EQ(parse_value_column(cells), cells);
  }
}

TEST(ValueParsing, ReadsRangesWithNoPlainNumberAsClasses) {
  const table::Table table =
      read_table_from_string("Depth,pH\nLess than 20cm,7\n20-60cm,7\nGreater than 60cm,8\n");
  EXPECT_EQ(table.get_column("Depth").type, table::ColumnType::category);
  EXPECT_EQ(table.get_column("Depth").labels.size(), 3);
}

TEST(ValueParsing, UnreadableCellsAreSkippedAndListedOnRequest) {
  const table::Table table = read_table_from_string(
      "date,DO\n2021-01-01,5\n2021-01-02,5..1\n2021-01-03,6\n", {.skip_unreadable = true});
  EXPECT_EQ(format_column_cells(table, "DO"), "5 _ 6");
  EXPECT_THAT(table, HasNote("skipped_unreadable_cells", {{"counts", "\"5..1\" (1)"}}));
}

}  // namespace
}  // namespace thalweg::io
