#include "io/support.hpp"

#include <rapidcheck.h>
#include <unicode/unistr.h>

#include <fmt/core.h>
#include "base/csv_writer.hpp"
#include "base/parallel.hpp"
#include "io/describe.hpp"
#include "io/formats/records.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

const std::string canonical_csv =
    "date,station,Tw (°C),SC (µS/cm),TP (mg/L)\n"
    "2020-01-03,Río Alto,4.5,1250.5,<0.05\n"
    "2020-01-17,Río Alto,-0.5,980,0.125\n";

std::string encode_text(const std::string& text, const char* encoding) {
  std::string bytes(4 * text.size(), '\0');
  const auto utf16_text = icu::UnicodeString::fromUTF8(text);
  bytes.resize(utf16_text.extract(0, utf16_text.length(), bytes.data(), bytes.size(), encoding));
  return bytes;
}

TEST(DelimitedText, ReadsSpreadsheetCsvVariants) {
  for (const char* content : {"date,station,Tw (°C),SC (µS/cm),TP (mg/L)\r\n2020-01-03,Río "
                              "Alto,4.5,\"1,250.5\",<0.05\r\n2020-01-17,Río Alto,−0.5,980,0.125",
                              "\ufeffdate;station;Tw (°C);SC (µS/cm);TP (mg/L)\n03.01.2020;Río "
                              "Alto;4,5;1.250,5;< 0,05\n;;;;\n17.01.2020;Río Alto;-0,5;980;0,125\n",
                              "date\tstation\tTw (°C)\tSC (µS/cm)\tTP (mg/L)\r1/3/2020\tRío "
                              "Alto\t4.5\t1250.5\t<0.05\r1/17/2020\tRío Alto\t-0.5\t980\t0.125\r",
                              "sep=|\ndate|station|Tw (°C)|SC (µS/cm)|TP (mg/L)\n43833| Río Alto "
                              "|4.5|1 250.5|<.05\n43847|Río Alto\u00a0|-0.5|980|1.25E-01\n"}) {
    EXPECT_EQ(read_as_tidy_csv(content), canonical_csv) << content;
  }
}

TEST(DelimitedText, UsesSpaceSeparatorOnlyAsFallback) {
  EXPECT_EQ(read_as_tidy_csv("pH   DO\n7.1  9\n 7.3 10\n"), "pH,DO\n7.1,9\n7.3,10\n");
  EXPECT_EQ(read_as_tidy_csv("COD (mg/L)\n7\n9\n"), "COD (mg/L)\n7\n9\n");
}

TEST(DelimitedText, ReadsCommonEncodings) {
  for (const char* encoding : {"windows-1252", "UTF-16", "UTF-16LE", "UTF-16BE"}) {
    EXPECT_EQ(read_as_tidy_csv(encode_text(canonical_csv, encoding)), canonical_csv) << encoding;
  }
  EXPECT_EQ(read_as_tidy_csv(encode_text(canonical_csv, "cp850"), {.encoding = "cp850"}),
            canonical_csv);
}

TEST(DelimitedText, PreservesMicroSignInShortText) {
  for (const std::string header :
       {"SC (µS/cm),x", "date of the test and the conductance in the water (µS/cm),x",
        "DIS (m³/s),SC (µS/cm)", "Tw (°C),pH", "Leitfähigkeit (µS/cm),Trübung"}) {
    const std::string text = header + "\n1,2\n";
    EXPECT_EQ(read_as_tidy_csv(text), text);
    EXPECT_EQ(read_as_tidy_csv(encode_text(text, "windows-1252")), text);
  }
}

TEST(DelimitedText, DetectsKoreanAndChineseEncodings) {
  for (const auto& [header, encoding] :
       {std::pair("날짜,측정소,수온(℃),용존산소,총인,총질소", "cp949"),
        std::pair("日期,断面名称,水温,溶解氧,总磷,氨氮", "gbk")}) {
    const std::string text = header + repeat_string("\n2020-01-03,A1,4.5,9.1,0.1,2", 3);
    EXPECT_EQ(read_as_tidy_csv(encode_text(text, encoding)), read_as_tidy_csv(text)) << encoding;
  }
}

TEST(DelimitedText, RejectsInvalidEncoding) {
  EXPECT_THAT(get_read_error("Tw (°C),b\n" + repeat_string("1,2\n", 5000) + "3,\xb5\n"),
              HasSubstr("line 5002"));
  EXPECT_THAT(get_read_error("a,b\n1,2\n3,\xb5\n", {.encoding = "UTF-8"}), HasSubstr("line 3"));
  EXPECT_THAT(get_read_error(canonical_csv, {.encoding = "klingon"}),
              HasSubstr("not a known encoding"));
  EXPECT_THAT(get_read_error("%PDF-1.7\n"), HasSubstr("Save it as CSV"));
}

TEST(DelimitedText, RejectsEmptyOrTruncatedFile) {
  EXPECT_THAT(get_read_error(" \n"), HasSubstr("is empty"));
  EXPECT_THAT(get_read_error("pH,DO\n"), HasSubstr("no rows under its header"));
  EXPECT_THAT(get_read_error("pH,note\n7,fine\n8,\"cut sh"),
              HasSubstr("row 3: a quoted cell is not closed"));
}

TEST(DelimitedText, AcceptsQuotationMarkInsideCell) {
  EXPECT_EQ(format_column_cells(read_table_from_string("well,pH\n6\" bore,7\n\"a \"\"b\"\"\",8\n"),
                                "well"),
            "6\" bore a \"b\"");
}

TEST(DelimitedText, NumbersRowsAsASpreadsheetDoes) {
  EXPECT_THAT(read_table_from_string("note,pH\r\n\r\n\"two\r\nlines\",7\r\nx,8\r\n").file_rows,
              testing::ElementsAre(3, 4));
}

TEST(DelimitedText, RoundTripsCsvWriterOutput) {
  const auto text_generator =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab ,;\"\n|\t")));
  EXPECT_TRUE(rc::check([&] {
    const auto infixes =
        *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(text_generator));
    CsvWriter csv;
    csv.write_texts({"pH", "note", "DO"}).end_row();
    for (const std::string& infix : infixes)
      csv.write_number(7.5).write_text("x" + infix + "x").write_number(9).end_row();
    const table::Table table = read_table_from_string(csv.release());
    RC_ASSERT(table.row_count() == infixes.size());
    for (RowIndex row = 0; row < table.row_count(); ++row)
      RC_ASSERT(table.get_column("note").format_cell(row) == "x" + infixes[row] + "x");
  }));
}

TEST(DelimitedText, UnquotedFastPathMatchesLibcsv) {
  const auto text_generator =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab ,,\n\r")));
  const auto dump_parsed_grid = [](const std::string& text) {
    const CellGrid grid = parse_records("", text, ',').grid;
    std::string dump;
    for (std::size_t row = 0; row < grid.row_count(); ++row) {
      dump += fmt::format("\n{} {}", grid.row_info[row].file_row, grid.row_info[row].width);
      for (const StringColumn& cells : grid.columns) dump += fmt::format("|{}", cells[row]);
    }
    return dump;
  };
  EXPECT_TRUE(rc::check([&] {
    const std::string text = *rc::gen::scale(4, text_generator);
    RC_ASSERT(dump_parsed_grid("x," + text) == dump_parsed_grid("\"x\"," + text));
  }));
}

// Reads a file that spans many chunks, with `note` in every seventh row.
void expect_chunked_parse_matches(const std::string& note) {
  constexpr RowIndex row_count = 60'000;
  std::string text = "COD,note,TP\r\n";
  for (RowIndex row = 0; row < row_count; ++row)
    text +=
        fmt::format("{},{},{}\r\n", row, row % 7 == 0 ? note : "plain", row % 5 == 0 ? "<1" : "");
  table::Table single_threaded;
  run_with_thread_limit(1, [&] { single_threaded = read_table_from_string(text); });
  ASSERT_EQ(single_threaded.row_count(), row_count);
  for (RowIndex row = 0; row < row_count; ++row) {
    ASSERT_EQ(single_threaded.get_column("COD").values[row], row);
    ASSERT_EQ(single_threaded.file_rows[row], row + 2);
  }
  EXPECT_EQ(single_threaded.get_column("TP").censored.size(), row_count / 5);
  EXPECT_EQ(single_threaded.get_column("note").labels.size(), 2);
  EXPECT_TRUE(read_as_tidy_csv(text) == format_tidy_csv(single_threaded));
}

TEST(DelimitedText, JoinsChunksOnAnyNumberOfThreads) { expect_chunked_parse_matches("other"); }
TEST(DelimitedText, JoinsChunksAcrossQuotedLineBreaks) {
  expect_chunked_parse_matches("\"a\n1,2,3\nb\"");
}
TEST(DelimitedText, JoinsChunksDespiteStrayQuotationMarks) {
  expect_chunked_parse_matches("6\" bore");
}

}  // namespace
}  // namespace thalweg::io
