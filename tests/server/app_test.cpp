// Tests the web app in Chromium. web/test/work_app.js runs each scenario and reports what it
// observed.
#include "base/text.hpp"
#include "document/workbook/sheet.hpp"
#include "server/server.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

std::string make_workbook(const Records& records) {
  document::Sheet sheet("samples", "");
  for (const Record& record : records) {
    sheet.begin_row();
    for (const std::string& header : river_headers) {
      const std::string& text = record.at(header);
      parse_number(text) ? sheet.add_number(header, *parse_number(text), -1)
                         : sheet.add_text(header, text);
    }
  }
  return document::write_xlsx({sheet});
}

class AppTest : public ServerTest {
 protected:
  // Saves a screenshot of each screen in the working directory.
  Record run_browser_scenario(const std::string& scenario) const {
    const std::string command =
        fmt::format("node '{0}/web/test/work_app.js' {1} '{2}' {3} {4} > '{2}/seen.json'",
                    THALWEG_SOURCE_DIR, port, test_directory.string(), scenario, token);
    // NOLINTNEXTLINE(bugprone-command-processor): every word of the command is the test's own.
    if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
    Record observed = Json::parse(read_text("seen.json"));
    EXPECT_EQ(observed["problems"], "");
    return observed;
  }

  // The scenario ignores pH, sets a limit of 9, and enters the first sample of new.csv.
  Record expect_matches_cli(const std::string& scenario) {
    write_text("river.xlsx", make_workbook(simulate_river(150)));
    write_text("new.csv", "SS (mg/L),TOC (mg/L),weather\n<4,3.4,wet\n9,90,dry\n");
    start_server();
    Record observed = run_browser_scenario(scenario);
    EXPECT_THAT(observed["reading"], HasSubstr("150 samples and 7 columns"));
    EXPECT_EQ(observed["command"],
              "thalweg study river.xlsx --target 'COD (mg/L)' --limit 9 --ignore pH");
    run_successfully(observed["command"].substr(observed["command"].find(' ')) + " --out own");
    EXPECT_EQ(read_text("model.thalweg"), read_text("own/model.thalweg"));
    EXPECT_THAT(observed["report"], HasSubstr("estimates COD"));
    const Records lines = parse_csv(run_successfully("predict own new.csv"));
    const auto format_displayed = [&](const char* column) {
      return fmt::format("{:#.3g}", get_numeric_column(lines, column)[0]);
    };
    EXPECT_THAT(observed["estimate"], HasSubstr(format_displayed("predicted") + " mg/L"));
    EXPECT_THAT(observed["estimate"],
                HasSubstr(format_displayed("lower") + " to " + format_displayed("upper")));
    EXPECT_THAT(observed["estimate"],
                HasSubstr(fmt::format("{:.0f}%",
                                      100 * get_numeric_column(lines, "probability:breach")[0])));
    EXPECT_THAT(observed["waterfall"],
                testing::AllOf(HasSubstr("TOC = 3.40 mg/L"), HasSubstr("weather = wet")));
    EXPECT_NEAR(std::stod(observed["waterfall_end"]), get_numeric_column(lines, "predicted")[0],
                0.051);
    return observed;
  }
};

TEST_F(AppTest, UploadsTrainsAndPredictsByMouse) {
  Record observed = expect_matches_cli("mouse");
  EXPECT_EQ(read_text("predictions.csv"), run_successfully("predict own new.csv"));
  EXPECT_THAT(observed["why"], HasSubstr("TOC outside the training range"));
  EXPECT_EQ(read_text("results.xlsx"), read_text("own/results.xlsx"));
  EXPECT_THAT(read_text("figures-svg.zip"),
              testing::AllOf(testing::StartsWith("PK"), HasSubstr("taylor.svg")));
  EXPECT_THAT(observed["studies"], HasSubstr("COD (mg/L) from river.xlsx"));
}

TEST_F(AppTest, UploadsTrainsAndPredictsByKeyboard) { expect_matches_cli("keyboard"); }

TEST_F(AppTest, HandlesRejectedFilesAndCancelledJob) {
  Records records = simulate_river(150);
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i]["date"] = fmt::format("{:02}/{:02}/{}", i % 7 + 1, i % 12 + 1, 2000 + i / 12);
    records[i]["<img src=x>"] = records[i]["pH"];
  }
  records[20]["TOC (mg/L)"] = "2.o4";
  write_text("doubtful.csv",
             format_csv({"date", "<img src=x>", "TOC (mg/L)", "COD (mg/L)"}, records));
  write_text("broken.xlsx", "PK\3\4 and nothing more");
  write_text("large.csv", std::string((1 << 20) + 1, 'a'));
  start_server("--max-upload 1");
  Record observed = run_browser_scenario("trouble");
  EXPECT_THAT(observed["large"], HasSubstr("large.csv is past the limit of 1 MB"));
  EXPECT_THAT(observed["broken"], HasSubstr("broken.xlsx"));
  EXPECT_EQ(observed["can_run_broken"], "false");
  EXPECT_THAT(observed["doubtful"], HasSubstr("may have the day or the month first"));
  EXPECT_THAT(observed["columns"], HasSubstr("<img src=x>"));
  EXPECT_THAT(observed["failed"], HasSubstr("doubtful.csv, row 22"));
  EXPECT_THAT(observed["command"], HasSubstr("--repeats 1000 --date-order dmy --missing 2.o4"));
  EXPECT_THAT(observed["cancelled"], HasSubstr("Cancelled"));
  EXPECT_EQ(get_json("/api/health")["jobs"], 0);
}

TEST_F(AppTest, RanksSamplesForTestingAndDeletesAFile) {
  start_server();
  Record observed = run_browser_scenario("ranking");
  run_successfully("study river.csv --target COD --classes 8,10 --models linear --out own");
  const Record top_priority =
      filter_records(parse_csv(run_successfully("predict own river.csv")), {{"priority", "1"}})
          .at(0);
  EXPECT_THAT(observed["first"],
              testing::AllOf(testing::StartsWith("1\t"), HasSubstr(top_priority.at("date"))));
  EXPECT_THAT(observed["why"], HasSubstr("Chance of medium (8 to 10 mg/L)"));
  EXPECT_EQ(get_json("/api/files"), Json::array());
}

TEST_F(AppTest, SignsInExploresAndComputesIndex) {
  write_text("limits.csv",
             "parameter,lower,upper,unit\npH,7,8,\nCOD,,9,mg/L\nTOC,,4,mg/L\nSS,,12,mg/L\n");
  start_server("--token a-token-for-this-test");
  Record observed = run_browser_scenario("others");
  EXPECT_THAT(observed["wrong_token"], HasSubstr("not accepted"));
  EXPECT_THAT(observed["exploration"], HasSubstr("150 samples"));
  EXPECT_EQ(read_text("index.csv"),
            run_successfully("index river.csv --index ccme --limits limits.csv"));
}

}  // namespace
}  // namespace thalweg
