// PDF files are read back by Poppler's tools, which share no code with cairo.
#include <fmt/core.h>

#include <cstdlib>
#include <regex>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

const std::string two_model_flags = " --models xgboost,decision_tree --cv 0 --out o";
const std::string figure_data_tag = R"(id="figure-data">)";

class FiguresTest : public ProgramTest {
 protected:
  void run_study(const std::string& targets = "COD") {
    run_successfully("study river.csv --target " + targets + two_model_flags);
  }

  std::vector<std::string> list_figure_files() const {
    return map_to_vector(get_checksums("o/figures"), &Record::value_type::first);
  }

  // Runs `command` and returns its standard output and standard error.
  std::string run_shell(const std::string& command) const {
    const std::string line =
        fmt::format("cd '{}' && ({}) >.shell 2>&1", test_directory.string(), command);
    EXPECT_EQ(std::system(line.c_str()), 0) << command;  // NOLINT(bugprone-command-processor)
    return read_text(".shell");
  }

  // Replaces the first `from` in the report's figure data with `to`.
  void replace_in_figure_data(const std::string& from, const std::string& to) const {
    std::string html = read_text("o/report.html");
    write_text("o/report.html",
               html.replace(html.find(from, html.find(figure_data_tag)), from.size(), to));
  }
};

double extract_number(const std::string& text, const std::string& pattern) {
  std::smatch match;
  EXPECT_TRUE(std::regex_search(text, match, std::regex(pattern))) << pattern;
  return std::stod(match[1]);
}

// Returns the first big-endian 32-bit value of the PNG chunk named `chunk`.
unsigned read_png_chunk_value(const std::string& png, const char* chunk) {
  unsigned number = 0;
  for (const unsigned char byte : png.substr(png.find(chunk) + 4, 4)) number = number << 8 | byte;
  return number;
}

TEST_F(FiguresTest, NamesFilesByKindAndWritesCaptions) {
  run_study();
  EXPECT_THAT(run_successfully("figures o"), HasSubstr("o/figures/taylor.svg\n"));
  EXPECT_THAT(list_figure_files(),
              IsSupersetOf({"scatter.svg", "series.svg", "shap_bar.svg", "taylor.svg"}));
  EXPECT_THAT(list_figure_files(), Not(Contains(HasSubstr("decision_tree"))));
  EXPECT_THAT(read_text("o/figures/scatter.svg"), HasSubstr(">Observed COD (mg/L)<"));
  EXPECT_THAT(read_text("o/figures/captions.txt"),
              testing::ContainsRegex(
                  "taylor \\(figure [0-9]+ of the report; COD \\(mg/L\\)\\)\nTaylor diagram"));
}

TEST_F(FiguresTest, UsesDateAxisForTimeSeries) {
  run_study();
  run_successfully("figures o --width double");
  EXPECT_THAT(read_text("o/figures/series.svg"),
              testing::AllOf(HasSubstr(">2001<"), HasSubstr(">2002<")));
  for (const std::string& name : list_figure_files())
    EXPECT_THAT(read_text("o/figures/" + name), Not(HasSubstr("NaN"))) << name;
}

TEST_F(FiguresTest, HonoursRequestedWidthAndDpi) {
  run_study();
  for (const auto& [width, width_mm] : {std::pair{"single", 90}, {"double", 190}, {"127mm", 127}}) {
    run_successfully(
        fmt::format("figures o --kind series --format svg,png,pdf --dpi 254 --width {}", width));
    const std::string svg = read_text("o/figures/series.svg").substr(0, 300),
                      png = read_text("o/figures/series.png");
    EXPECT_EQ(extract_number(svg, R"(width="(\d+)mm)"), width_mm);
    EXPECT_EQ(read_png_chunk_value(png, "IHDR"), 10U * width_mm);
    EXPECT_EQ(read_png_chunk_value(png, "pHYs"), 10'000U);
    EXPECT_NEAR(extract_number(run_shell("pdfinfo o/figures/series.pdf"), R"(Page size: +(\S+))"),
                width_mm * 72 / 25.4, 0.01);
    const double pixels = extract_number(svg, R"(viewBox="\S+ 0 (\d+))");
    EXPECT_NEAR(11 * width_mm * 72 / 25.4 / pixels, 8, 0.7) << "points, of an 11-pixel label";
  }
}

TEST_F(FiguresTest, EscapesColumnNamesAndEmbedsFonts) {
  const std::string markup = "</script><img src=x onerror=alert(1)>";
  Records rows = simulate_river(150);
  for (Record& row : rows) {
    row[markup] = row.at("TOC (mg/L)");
    row["부유물질"] = row.at("SS (mg/L)");
    row["a\x01\"expr\": b"] = row.at("pH");
  }
  write_text("river.csv",
             format_csv({"date", markup, "부유물질", "a\x01\"expr\": b", "COD (mg/L)"}, rows));
  run_study();
  const RunResult result =
      run_program("figures o --kind shap_bar,scatter --format svg,pdf --width double");
  EXPECT_EQ(result.stderr_text, "");
  EXPECT_THAT(read_text("o/figures/shap_bar.svg"), HasSubstr("&lt;/script&gt;&lt;img"));
  EXPECT_THAT(read_text("o/figures/shap_bar.svg"), Not(HasSubstr("<img")));
  const std::string text = run_shell("pdftotext o/figures/shap_bar.pdf -");
  EXPECT_THAT(text, HasSubstr("</script><img"));
  EXPECT_THAT(text, HasSubstr("부유물질"));
  const auto fonts = split(trim(run_shell("pdffonts o/figures/shap_bar.pdf | tail -n +3")), '\n');
  EXPECT_GE(fonts.size(), 2U);
  EXPECT_THAT(fonts, testing::Each(HasSubstr(" yes yes yes ")));
  EXPECT_EQ(run_shell("pdfimages -list o/figures/scatter.pdf | tail -n +3"), "");
}

TEST_F(FiguresTest, OutputIsIndependentOfThreadsTimeZoneAndSelection) {
  run_study();
  const std::string command = "figures o --format svg,png,pdf --dpi 72";
  run_successfully(command + " --threads 2");
  const Record expected_checksums = get_checksums("o/figures");
  EXPECT_THAT(run_shell("pdfinfo o/figures/taylor.pdf"), Not(HasSubstr("Date")));
  run_shell(fmt::format("TZ=Pacific/Auckland '{}' {} --threads 1", THALWEG_PROGRAM, command));
  EXPECT_EQ(get_checksums("o/figures"), expected_checksums);
  run_successfully(command + " --kind shap_beeswarm");
  EXPECT_EQ(get_checksums("o/figures"), expected_checksums);
}

TEST_F(FiguresTest, FiltersByKindModelAndTarget) {
  run_study("COD,TOC");
  run_successfully("figures o --kind scatter --target 'toc (mg/L)' --model all");
  const std::vector<std::string> names = filter_to_vector(
      list_figure_files(), [](const auto& name) { return name.ends_with(".svg"); });
  ASSERT_GE(names.size(), 2U);
  for (const std::string& name : names)
    EXPECT_THAT(read_text("o/figures/" + name), HasSubstr("Observed TOC"));
  const auto paths = split(
      trim(run_successfully("figures o --kind scatter --target COD --model decision_tree")), '\n');
  ASSERT_THAT(paths, ElementsAre(HasSubstr("/scatter"), "o/figures/captions.txt"));
  EXPECT_THAT(read_text(paths[0]), HasSubstr("Decision tree"));
}

TEST_F(FiguresTest, CaptionsIdentifyGroup) {
  Records rows = simulate_river(150);
  for (Record& row : rows) row["station"] += " & <Weir's>";
  write_text("river.csv", format_csv(river_headers, rows));
  run_study("COD --by station");
  run_successfully(R"(figures o --kind scatter --target "COD (mg/L), Upper & <Weir's>")");
  EXPECT_THAT(read_text("o/figures/captions.txt"), HasSubstr("; COD (mg/L), Upper & <Weir's>;"));
  EXPECT_THAT(read_text("o/figures/captions.txt"), Not(HasSubstr("Lower")));
}

TEST_F(FiguresTest, RendersExplorationReport) {
  run_successfully("explore river.csv --out o");
  run_successfully("figures o");
  EXPECT_THAT(list_figure_files(), IsSupersetOf({"correlations.svg", "pairs.svg", "umap.svg"}));
  expect_input_error("figures o --model xgboost", {"--model", "Leave it out"});
}

TEST_F(FiguresTest, WarnsOfSmallLabelsAndExcessHeight) {
  run_study();
  EXPECT_THAT(run_program("figures o --kind taylor --width 40").stderr_text,
              HasSubstr("taylor fits only with labels of"));
  EXPECT_THAT(run_program("figures o --kind taylor --width 400 --font-size 24").stderr_text,
              HasSubstr("mm tall"));
}

TEST_F(FiguresTest, RejectsInvalidOptions) {
  expect_input_error("figures nowhere", {"nowhere is not a directory with a report.html"});
  run_study();
  expect_input_error("figures o --kind tailor", {"--kind", "taylor"});
  expect_input_error("figures o --model catboost", {"--model", "xgboost"});
  expect_input_error("figures o --target BOD", {"--target", "COD"});
  expect_input_error("figures o --format jpg", {"svg, png or pdf"});
  expect_input_error("figures o --width 2", {"--width", "single"});
  expect_input_error("figures o --format png --width 600 --dpi 2400", {"Lower --dpi"});
  EXPECT_FALSE(fs::exists(test_directory / "o/figures"));
}

TEST_F(FiguresTest, RejectsCorruptReport) {
  run_study();
  const std::string valid_report = read_text("o/report.html");
  write_text("o/report.html", valid_report.substr(0, valid_report.find(figure_data_tag) + 500));
  expect_input_error("figures o", {"o/report.html is damaged", "cut short"});
  for (const auto& [from, to] : {std::pair{"\"panels\"", "panels"},
                                 {"\"format_version\"", "\"version\""},
                                 {"\"kind\":\"taylor\"", "\"kind\":\"tailor\""},
                                 {"\"name\":\"taylor\"", "\"name\":\"../taylor\""},
                                 {"\"observed\":[", "\"mislaid\":["},
                                 {"\"mg/L\"", "\"\xff\""},
                                 {"\"mg/L\"", R"({"signal":"1+1"})"},
                                 {"\"mg/L\"", R"({"\u0065xpr":"1+1"})"}}) {
    write_text("o/report.html", valid_report);
    replace_in_figure_data(from, to);
    expect_input_error("figures o",
                       {"o/report.html is damaged", "Run the command that made it again"});
  }
  EXPECT_FALSE(fs::exists(test_directory / "o/figures"));
}

TEST_F(FiguresTest, RejectsNewerFormatVersion) {
  run_study();
  replace_in_figure_data(R"("format_version":1,)", R"("format_version":12,)");
  expect_input_error("figures o", {"from a later Thalweg", "format 12"});
}

TEST_F(FiguresTest, PreservesFilesOnFullDiskOrKill) {
  run_study();
  run_successfully("figures o --kind taylor,box");
  const Record before = get_checksums("o/figures");
  const std::string command =
      fmt::format("'{}' figures o --kind taylor,box --width single", THALWEG_PROGRAM);
  for (const char* setting : {"trap '' XFSZ", "ulimit -c 0"}) {
    run_shell(fmt::format("{}; ulimit -f 2; ! {}", setting, command));
    EXPECT_EQ(get_checksums("o/figures"), before) << setting;
  }
  run_shell(command);
}

TEST_F(FiguresTest, DoesNotExecuteReportScripts) {
  run_study();
  run_successfully("figures o --kind taylor");
  const Record expected_checksums = get_checksums("o/figures");
  std::string html = read_text("o/report.html");
  write_text("o/report.html", html.substr(0, html.rfind("<script>")) + "<script>throw 1</script>");
  run_successfully("figures o --kind taylor");
  EXPECT_EQ(get_checksums("o/figures"), expected_checksums);
  replace_in_figure_data("\"mg/L\"", "'mg'+'/L'");
  expect_input_error("figures o", {"is damaged"});
}

TEST_F(FiguresTest, OverwritesOnlyItsOwnOutputs) {
  run_study();
  write_text("o/figures/notes.txt", "mine");
  write_text("o/figures/taylor.png", "mine");
  expect_input_error("figures o --format png", {"taylor.png would be lost"});
  run_successfully("figures o --kind taylor,scatter");
  run_successfully("figures o --kind taylor --width single");
  EXPECT_THAT(read_text("o/figures/captions.txt"), HasSubstr("scatter ("));
  write_text("o/figures/taylor.svg", read_text("o/figures/taylor.svg") + "<!-- touched up -->");
  const Record before = get_checksums("o/figures");
  expect_input_error("figures o", {"taylor.svg would be lost"});
  fs::create_symlink(test_directory / "elsewhere", test_directory / "o/figures/series.svg");
  expect_input_error("figures o --kind series", {"series.svg is a link"});
  fs::remove(test_directory / "o/figures/series.svg");
  EXPECT_EQ(get_checksums("o/figures"), before);
  run_study("TOC");
  EXPECT_FALSE(fs::exists(test_directory / "o/figures/scatter.svg"));
  EXPECT_THAT(run_program("figures o --kind scatter").stderr_text,
              HasSubstr("were edited: taylor.svg"));
  EXPECT_EQ(read_text("o/figures/notes.txt"), "mine");
  EXPECT_EQ(get_checksums("o/figures").at("taylor.svg"), before.at("taylor.svg"));
}

TEST_F(FiguresTest, RemovesFiguresWhenStudyIsReplaced) {
  run_study();
  run_successfully("figures o --kind taylor");
  run_study("TOC");
  EXPECT_FALSE(fs::exists(test_directory / "o/figures"));
}

TEST_F(FiguresTest, RemovesStaleFiguresOnNextRender) {
  run_study();
  run_successfully("figures o --kind taylor");
  replace_in_figure_data("\"mg/L\"", "\"g/m3\"");
  run_successfully("figures o --kind scatter");
  EXPECT_FALSE(fs::exists(test_directory / "o/figures/taylor.svg"));
  EXPECT_TRUE(fs::exists(test_directory / "o/figures/scatter.svg"));
}

TEST_F(FiguresTest, ReportsMissingRenderer) {
  fs::copy_file(THALWEG_PROGRAM, test_directory / "thalweg");
  EXPECT_THAT(run_shell("./thalweg figures o; test $? = 1"),
              HasSubstr("Build it with ./run build"));
  EXPECT_THAT(run_shell("ldd thalweg"), Not(testing::ContainsRegex("javascriptcore|rsvg|cairo")));
}

}  // namespace
}  // namespace thalweg
