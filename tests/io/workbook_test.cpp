#include "io/support.hpp"

#include <fmt/core.h>

#include "platform/files.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

// Returns an xlsx file. Each of `sheets` is the content of a <worksheet>. Styles: 1 date, 2 time, 3
// percentage, 4 "mg/d", 5 non-detect, 6 non-detect if below 1.
std::string make_xlsx(const std::vector<std::string>& sheets, const std::string& properties = "") {
  std::vector<std::pair<std::string, std::string>> members{
      {"[Content_Types].xml", "<Types/>"},
      {"xl/styles.xml", R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]h:mm"/>
         <numFmt numFmtId="165" formatCode="0.0&quot;mg/d&quot;;[Red]0"/>
         <numFmt numFmtId="166" formatCode="\&lt;0.00"/>
         <numFmt numFmtId="167" formatCode="[&lt;1]&quot;&lt;1&quot;;0"/></numFmts>
         <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>
         <xf numFmtId="164"/><xf numFmtId="10"/><xf numFmtId="165"/>
         <xf numFmtId="166"/><xf numFmtId="167"/></cellXfs></styleSheet>)"},
      {"xl/strings.xml",
       "<sst><si><r><t>BOD</t></r><r><t>5</t></r><rPh><t>no</t></rPh></si></sst>"}};
  std::string sheet_elements,
      relationships = R"(<Relationship Id="a" Type="x/styles" Target="styles.xml"/>
      <Relationship Id="b" Type="x/sharedStrings" Target="/xl/strings.xml"/>)";
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    sheet_elements += fmt::format(R"(<sheet name="S{0}" r:id="r{0}"/>)", i + 1);
    relationships +=
        fmt::format(R"(<Relationship Id="r{0}" Type="x/worksheet" Target="{0}.xml"/>)", i + 1);
    members.emplace_back(fmt::format("xl/{}.xml", i + 1),
                         "<worksheet>" + sheets[i] + "</worksheet>");
  }
  members.emplace_back("xl/workbook.xml",
                       "<workbook>" + properties + sheet_elements + "</workbook>");
  members.emplace_back("xl/_rels/workbook.xml.rels",
                       "<Relationships>" + relationships + "</Relationships>");
  return make_zip(members);
}

std::string make_xlsx_row(const std::vector<std::string>& cells) {
  std::string xml = "<row>";
  for (const std::string& cell : cells) {
    xml += cell.starts_with("<c") ? cell : R"(<c t="inlineStr"><is><t>)" + cell + "</t></is></c>";
  }
  return xml + "</row>";
}

std::string make_number_cell(double value, int style = 0) {
  return fmt::format(R"(<c s="{}"><v>{}</v></c>)", style, value);
}

TEST(Workbook, ReadsFilesFromOtherLibraries) {
  for (const std::string extension : {"xlsx", "ods", "xls"}) {
    EXPECT_EQ(read_as_tidy_csv(platform::read_bytes(
                  THALWEG_SOURCE_DIR "/tests/io/fixtures/samples." + extension)),
              "Date,Station,TP (µg/L),COD (mg/L)\n"
              "2021-03-04T09:30:00,Río Alto,12.25,7\n"
              "2021-03-18T17:00:00,Río Alto,<5,\n"
              "2021-04-01T23:59:00,007,1234.5,0\n")
        << extension;
  }
}

TEST(Workbook, ReadsEveryXlsCellType) {
  const table::Table table = read_table_from_string(
      platform::read_bytes(THALWEG_SOURCE_DIR "/tests/io/fixtures/samples.xls"),
      {.sheets = {"odd"}});
  EXPECT_EQ(format_column_cells(table, "error"), "_ 5");
  EXPECT_EQ(format_column_cells(table, "formula"), "3 _");
  EXPECT_EQ(format_column_cells(table, "truth"), "TRUE _");
  EXPECT_EQ(format_column_cells(table, "a") + format_column_cells(table, "b") +
                format_column_cells(table, "c"),
            "-7 _0.07 _0.5 _");
  EXPECT_EQ(table.get_column("label").format_cell(1).size(), 3000 * (sizeof("수") - 1) + 3000);
  EXPECT_THAT(table.get_column("label").format_cell(1), HasSubstr("수x"));
}

TEST(Workbook, RejectsTruncatedFile) {
  for (const std::string extension : {"xlsx", "ods", "xls"}) {
    const std::string bytes =
        platform::read_bytes(THALWEG_SOURCE_DIR "/tests/io/fixtures/samples." + extension);
    EXPECT_THAT(get_read_error(bytes.substr(0, bytes.size() / 2)), HasSubstr("damaged"))
        << extension;
  }
}

TEST(Workbook, DetectsTimesAndPercentagesFromStyle) {
  const std::string sheet = make_xlsx_row({"when", "time", "DO", "load"}) +
                            make_xlsx_row({make_number_cell(43833, 1), make_number_cell(0.75, 2),
                                           make_number_cell(0.875, 3), make_number_cell(1.234, 4)});
  EXPECT_EQ(read_as_tidy_csv(make_xlsx({sheet})),
            "when,DO [%],load\n2020-01-03T18:00:00,87.5,1.234\n");
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string(make_xlsx({sheet}, R"(<workbookPr date1904="1"/>)")), "when"),
      "2024-01-04T18:00:00");
}

TEST(Workbook, ReadsAnErrorAsMissingAndAFormulaAsItsResult) {
  const table::Table table = read_table_from_string(
      make_xlsx({make_xlsx_row({"pH", R"(<c t="s"><v>0</v></c>)"}) +
                 make_xlsx_row({make_number_cell(7), R"(<c t="e"><f>1/0</f><v>#DIV/0!</v></c>)"}) +
                 make_xlsx_row({make_number_cell(7), "<c><f>1+2</f><v>3</v></c>"}) +
                 make_xlsx_row({make_number_cell(7), "<c><f>1+2</f></c>"})}));
  EXPECT_EQ(format_column_cells(table, "BOD5"), "_ 3 _");
  EXPECT_THAT(table, HasNote("uncalculated_formulas", {{"formulas", "1 formula"}}));
}

TEST(Workbook, KeepsStoredNumbersBesideTypedDecimalCommas) {
  EXPECT_EQ(format_column_cells(
                read_table_from_string(make_xlsx({make_xlsx_row({"pH", "TP"}) +
                                                  make_xlsx_row({"7,1", make_number_cell(1.234)}) +
                                                  make_xlsx_row({"7,2", "&lt;0,05"})})),
                "TP"),
            "1.234 <0.05");
}

TEST(Workbook, FillsMergedCellsDownwards) {
  const table::Table table = read_table_from_string(
      make_xlsx({make_xlsx_row({"station", "pH"}) + make_xlsx_row({"A", make_number_cell(7)}) +
                 make_xlsx_row({"", make_number_cell(8)}) +
                 make_xlsx_row({"", make_number_cell(9)}) + R"(<mergeCell ref="A2:A3"/>)"}));
  EXPECT_EQ(format_column_cells(table, "station"), "A A _");
}

TEST(Workbook, StacksTheSheetsThatShareColumns) {
  const std::string header = make_xlsx_row({"pH", "DO"});
  const std::string book =
      make_xlsx({make_xlsx_row({"About this survey"}), header + make_xlsx_row({"7", "9"}),
                 make_xlsx_row({"Fe", "Mn"}) + make_xlsx_row({"1", "2"}),
                 header + make_xlsx_row({"8", "10"})});
  EXPECT_EQ(read_as_tidy_csv(book), "pH,DO,sheet\n7,9,S2\n8,10,S4\n");
  EXPECT_THAT(read_table_from_string(book),
              HasNote("skipped_sheets", {{"sheets", HasSubstr("\"S1\", \"S3\"")}}));
  EXPECT_EQ(read_as_tidy_csv(book, {.sheets = {"s3"}}), "Fe,Mn\n1,2\n");
  EXPECT_EQ(read_as_tidy_csv(book, {.sheets = {"4"}}), "pH,DO\n8,10\n");
  EXPECT_THAT(get_read_error(book, {.sheets = {"metals"}}), HasSubstr("no sheet \"metals\""));
}

std::string make_ods(const std::string& rows) {
  return make_zip(
      {{"content.xml", R"(<d><table:table table:name="S">)" + rows + "</table:table></d>"}});
}

TEST(Workbook, ExpandsOdsRepeatsExceptEmptyMargins) {
  EXPECT_EQ(read_as_tidy_csv(make_ods(R"(
    <table-row><table-cell><annotation><p>who?</p></annotation><p>pH</p></table-cell><table-cell><p>DO</p></table-cell></table-row>
    <table-row number-rows-repeated="2"><table-cell number-columns-repeated="2" value-type="float" value="7.25"><p>7.3</p></table-cell>
      <table-cell number-columns-repeated="16000"/></table-row>
    <table-row><table-cell value-type="float" value="8"/><table-cell value-type="float" value="0"><p>#DIV/0!</p></table-cell></table-row>
    <table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16000"/></table-row>)")),
            "pH,DO\n7.25,7.25\n7.25,7.25\n8,\n");
  EXPECT_THAT(get_read_error(make_ods(R"(<table-row number-rows-repeated="1000000">
    <table-cell number-columns-repeated="10000"><p>1</p></table-cell></table-row>)")),
              HasSubstr("past the limit"));
}

TEST(Workbook, ReadsCensoringSignFromNumberFormat) {
  EXPECT_EQ(read_as_tidy_csv(
                make_xlsx({make_xlsx_row({"As", "Pb"}) +
                           make_xlsx_row({make_number_cell(0.05, 5), make_number_cell(4, 6)})})),
            "As,Pb\n<0.05,4\n");
  EXPECT_EQ(read_as_tidy_csv(
                make_ods(R"(<table-row><table-cell><p>As</p></table-cell></table-row><table-row>
    <table-cell value-type="float" value="0.05"><p>&lt;0.05</p></table-cell></table-row>)")),
            "As\n<0.05\n");
}

TEST(Workbook, ReadsQualifiersFromDisplayedText) {
  EXPECT_EQ(read_as_tidy_csv(
                make_xlsx({make_xlsx_row({"As", "Pb"}) +
                           make_xlsx_row({make_number_cell(0.2, 6), make_number_cell(4, 6)})})),
            "As,Pb\n<1,4\n");
  std::string rows = "<table-row><table-cell><p>As</p></table-cell></table-row>";
  for (const char* text : {"≤0.25", "0.25 U", "ND", "0.3", "-"}) {
    rows += fmt::format(
        R"(<table-row><table-cell value-type="float" value="0.25"><p>{}</p></table-cell></table-row>)",
        text);
  }
  EXPECT_EQ(format_column_cells(read_table_from_string(make_ods(rows)), "As"),
            "<0.25 <0.25 ND 0.25 0.25");
}

TEST(Workbook, DoesNotParseStoredDecimalPointAsThousandsSeparator) {
  std::string sheet = make_xlsx_row({"station", "EC"});
  for (const double value : {410.0, 2.125, 385.0, 772.0})
    sheet += make_xlsx_row({make_number_cell(1.125), make_number_cell(value)});
  for (const char* decimal : {"auto", "comma"}) {
    const table::Table table = read_table_from_string(make_xlsx({sheet}), {.decimal = decimal});
    EXPECT_EQ(format_column_cells(table, "EC"), "410 2.125 385 772");
    EXPECT_EQ(table.get_column("station").format_cell(0), "1.125");
  }
}

TEST(Workbook, ReadsATimeCellOf2400AsTheNextMidnight) {
  const std::string sheet =
      make_xlsx_row({"date", "time", "pH"}) +
      make_xlsx_row({make_number_cell(43833, 1), make_number_cell(0.5, 2), make_number_cell(7)}) +
      make_xlsx_row({make_number_cell(43833, 1), make_number_cell(1, 2), make_number_cell(7)});
  EXPECT_EQ(format_column_cells(read_table_from_string(make_xlsx({sheet})), "date"),
            "2020-01-03T12:00:00 2020-01-04");
}

TEST(Workbook, RestoresEscapedCharacters) {
  EXPECT_EQ(read_as_tidy_csv(make_xlsx({make_xlsx_row({"TP_x000D_\n(mg/L)", "a_x005F_x000D_"}) +
                                        make_xlsx_row({"1", "2"})})),
            "TP (mg/L),a_x000D_\n1,2\n");
}

TEST(Workbook, SkipsOdsDrawings) {
  EXPECT_EQ(
      read_as_tidy_csv(make_ods(R"(<table-row><table-cell><frame><text-box><p>See me</p></text-box>
    <table/></frame><p>Total<line-break/>P</p></table-cell></table-row>
    <table-row><table-cell><p>2</p></table-cell></table-row>)")),
      "Total P\n2\n");
}

TEST(Workbook, DoesNotReadPastEndOfXls) {
  EXPECT_THAT(get_read_error("\xd0\xcf\x11\xe0" + std::string(62, 'x')), HasSubstr("damaged"));
  // A valid header lets the file reach libbfio, which would read past the end.
  EXPECT_THAT(get_read_error(make_compound_file("").substr(0, 600)), HasSubstr("damaged"));
}

TEST(Workbook, RejectsXlsWithInvalidSectorCounts) {
  const std::string valid_bytes =
      platform::read_bytes(THALWEG_SOURCE_DIR "/tests/io/fixtures/samples.xls");
  for (const std::size_t field_offset : {30, 44, 64, 72}) {
    EXPECT_THAT(
        get_read_error(std::string(valid_bytes).replace(field_offset, 4, "\x18\xc2\x18\x02")),
        HasSubstr("damaged"))
        << field_offset;
  }
}

TEST(Workbook, RejectsXmlExceedingLimits) {
  EXPECT_THAT(get_read_error(make_ods(repeat_string("<a>", 101))), HasSubstr("100 levels of XML"));
  EXPECT_THAT(get_read_error(make_ods("<a b='" + std::string(2 << 20, 'x') + "'/>")),
              HasSubstr("bytes in an XML tag"));
  EXPECT_THAT(
      get_read_error(make_zip({{"content.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"}})),
      HasSubstr("defines its own terms"));
  EXPECT_THAT(get_read_error(make_ods(repeat_string("</table:table><table:table>", 10'000))),
              HasSubstr("10000 sheets"));
}

TEST(Workbook, CountsRepeatedAndEmptyCellsAgainstBudget) {
  const std::string long_text(1 << 20, 'x');
  for (const std::string& book :
       {make_ods(
            R"(<table-row number-rows-repeated="2000"><table-cell number-columns-repeated="1000">
                  <p>1</p></table-cell></table-row>)"),
        make_xlsx({make_xlsx_row({long_text, "1"}) + repeat_string(make_xlsx_row({"", "1"}), 100) +
                   R"(<mergeCell ref="A1:A101"/>)"}),
        make_xlsx(std::vector(80, make_xlsx_row({R"(<c r="XFD1"><v>1</v></c>)"})))}) {
    EXPECT_THAT(get_read_error(book), HasSubstr("expands past the limit of 64 MB"));
  }
}

TEST(Archive, SharesBudgetWithNestedWorkbooks) {
  const std::string book = make_ods(R"(<table-row number-rows-repeated="400"><table-cell><p>)" +
                                    std::string(100'000, 'x') + "</p></table-cell></table-row>");
  EXPECT_THAT(get_read_error(make_zip({{"a.ods", book}, {"b.ods", book}})),
              HasSubstr("expands past the limit"));
}

TEST(Archive, DecompressesGzipAndZip) {
  EXPECT_EQ(read_as_tidy_csv(make_gzip("pH,DO\n7,9\n") + make_gzip("8,10\n")),
            "pH,DO\n7,9\n8,10\n");
  EXPECT_EQ(read_as_tidy_csv(make_zip({{"a.csv", "pH,DO\n7,9\n"},
                                       {"__MACOSX/._a.csv", "\1"},
                                       {"notes.pdf", "%PDF"},
                                       {"b.CSV", "DO;pH\n10;8\n"}})),
            "pH,DO,sheet\n7,9,a.csv\n8,10,b.CSV\n");
  EXPECT_THAT(get_read_error(make_gzip("pH,DO\n7,9\n").substr(0, 20)), HasSubstr("cut short"));
  EXPECT_THAT(get_read_error(make_zip({{"notes.pdf", "%PDF"}})), HasSubstr("holds no table"));
}

TEST(Archive, RejectsInputExceedingDecompressionBudget) {
  const std::string oversized_content(80 << 20, '1');
  EXPECT_THAT(get_read_error(make_gzip(oversized_content)), HasSubstr("expands past the limit"));
  EXPECT_THAT(get_read_error(make_zip({{"a.csv", oversized_content}})),
              HasSubstr("expands past the limit"));
}

}  // namespace
}  // namespace thalweg::io
