#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "program.hpp"
#include "support/background.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> sensor_headers(river_headers.begin(), river_headers.end() - 1);
const std::string feed_header = "date,TOC (mg/L),SS (mg/L)\n";

std::string format_feed_row(int day, const std::string& cells = "2.5,8") {
  return fmt::format("2021-03-{:02},{}\n", day, cells);
}

Records transform_column(Records records, const std::string& column, std::size_t first_row,
                         auto transform) {
  for (Record& record : std::span(records).subspan(first_row))
    record[column] = fmt::format("{:.2f}", transform(std::stod(record[column])));
  return records;
}

std::size_t find_first_flagged(const Records& lines, const std::string& flag) {
  return std::ranges::find_if(lines,
                              [&](const Record& line) { return line.at("flags").contains(flag); }) -
         lines.begin();
}

class WatchTest : public ProgramTest {
 protected:
  void fit_model(const std::string& options = "--inputs TOC,SS") const {
    run_successfully("study river.csv --target COD --models linear --out cod " + options);
  }

  RunResult run_watch(const std::string& feed, const std::string& options = "") const {
    write_text("feed.txt", feed);
    return run_program("watch cod < feed.txt " + options);
  }

  Records get_watch_output(const Records& feed,
                           const std::vector<std::string>& headers = river_headers) const {
    return parse_csv(run_watch(format_csv(headers, feed)).stdout_text);
  }

  void append_text(const std::string& name, const std::string& text) const {
    std::ofstream(test_directory / name, std::ios::app) << text;
  }

  BackgroundProcess start_watch(const std::string& arguments) const {
    for (const char* name : {"live.csv", "live.log"}) write_text(name, "");
    return {test_directory, "watch cod >live.csv 2>live.log " + arguments};
  }

  bool wait_for_rows(std::size_t row_count) const {
    return wait_until([&] {
      return std::ranges::count(read_text("live.csv"), '\n') > std::ptrdiff_t(row_count);
    });
  }
};

TEST_F(WatchTest, MatchesPredict) {
  Records feed = simulate_river(40, 2);
  feed[5]["TOC (mg/L)"] = "";
  feed[6]["SS (mg/L)"] = "ND";
  feed[7]["weather"] = "hail";
  feed[8]["station"] = "Mouth";
  for (const char* options : {"--limit 9", "--classes 8,10", "--by station", "--derive season"}) {
    fit_model(options);
    const Records lines = get_watch_output(feed, sensor_headers),
                  expected = parse_csv(run_successfully("predict cod feed.txt"));
    for (const auto& [column, ignored] : expected.at(0))
      EXPECT_TRUE(column == "priority" || column == "row" ||
                  get_text_column(lines, column) == get_text_column(expected, column))
          << options << column;
  }
}

// Each row is sent only after the previous one is predicted, so the history buffer is trimmed many
// times.
TEST_F(WatchTest, PredictsEachRowImmediatelyAndRetainsLagHistory) {
  fit_model(
      "--horizon 14d --lags 28d --windows 70d --window-statistics mean,most --inputs COD,TOC");
  Records feed = simulate_river(130, 2);
  feed.erase(feed.begin() + 50, feed.begin() + 70);
  for (Record& record : std::span(feed).subspan(70, 30)) record["COD (mg/L)"] = "";
  write_text("feed.csv", format_csv(river_headers, feed));
  const BackgroundProcess process = start_watch("");
  const std::vector<std::string> lines = split(trim(read_text("feed.csv")), '\n');
  for (std::size_t i = 0; i < lines.size(); ++i)
    ASSERT_TRUE(process.write_stdin(lines[i] + '\n') && (i == 0 || wait_for_rows(i)));
  const Records expected = parse_csv(run_successfully("predict cod feed.csv"));
  for (const char* column : {"forecast_time", "predicted"})
    EXPECT_EQ(get_text_column(read_csv("live.csv"), column), get_text_column(expected, column));
  EXPECT_EQ(read_text("live.csv"), run_successfully("watch cod < feed.csv"));
  EXPECT_NE(read_csv("live.csv").back().at("recent_rmse"), "");
}

TEST_F(WatchTest, ConvertsTimesToFirstUtcOffset) {
  fit_model();
  const std::string feed =
      "time,tz,TOC,SS\n2021-11-07 01:30,EDT,2.5,8\n2021-11-07 01:00,EST,2.5,8\n"
      "2021-11-07T06:30Z,,2.5,8\n";
  EXPECT_THAT(get_text_column(parse_csv(run_watch(feed).stdout_text), "time"),
              ElementsAre("2021-11-07T01:30:00", "2021-11-07T02:00:00", "2021-11-07T02:30:00"));
}

TEST_F(WatchTest, ReadsJsonLinesAndLoggerFormats) {
  fit_model();
  const std::string expected =
      parse_csv(run_watch(feed_header + format_feed_row(1)).stdout_text).at(0).at("predicted");
  const std::string json =
      run_watch(
          R"j({"time": "2021-03-01T09:30:00Z", "TOC (µg/L)": 2500, "ss": "8", "radio": {"rssi": -70}})j"
          "\n"
          R"({"TOC": 2.5, "SS": null})"
          "\n"
          R"({"TOC": 2.5})")
          .stdout_text;
  EXPECT_THAT(
      split(trim(json), '\n'),
      ElementsAre(testing::StartsWith(
                      R"({"time":"2021-03-01T09:30:00","target":"COD","predicted":)" + expected),
                  HasSubstr("\"missing SS"), HasSubstr("\"missing SS")));
  const std::string with_units =
      "TOA5,weir,CR1000,1234\nTIMESTAMP,TOC,SS\nTS,ug/L,mg/L\n,Avg,Avg\n";
  EXPECT_THAT(
      get_text_column(parse_csv(run_watch(with_units + format_feed_row(1, "2500,8")).stdout_text),
                      "predicted"),
      ElementsAre(expected));
  const std::string logger =
      "Sonde 7, site B\r\nDate;Time;TOC (\xb5g/L);SS\r\n01/03/2021;09:30;2500;8,0\r\n";
  const Record line = parse_csv(run_watch(logger, "--date-order dmy").stdout_text).at(0);
  EXPECT_EQ(line.at("predicted"), expected);
  EXPECT_EQ(line.at("Date"), "2021-03-01T09:30:00");
  EXPECT_THAT(run_watch(logger).stderr_text, HasSubstr("--date-order"));
}

TEST_F(WatchTest, RejectsIncompatibleFeedHeader) {
  fit_model();
  for (const auto& [feed, expected_error] :
       Record{{"date,TOC\n2021-03-01,2\n", "has no \"SS (mg/L)\""},
              {"date,TOC (NTU),SS\n", "cannot be converted"},
              {"a,b\n1,2\n", "no header"}}) {
    write_text("feed.txt", feed);
    expect_input_error("watch cod < feed.txt", {expected_error});
  }
  expect_input_error("watch cod absent.csv", {"absent.csv", "cannot read"});
}

TEST_F(WatchTest, HandlesMissingValuesAndMalformedLines) {
  fit_model();
  const RunResult result = run_watch(
      feed_header + format_feed_row(1) + format_feed_row(2, "2.5") + format_feed_row(3, "\"2.5,8") +
      "TOC calibrated\n\n" + std::string(100'000, 'x') + '\n' + std::string("\0\xff\n", 3) +
      "{\"TOC\": \n" + feed_header + format_feed_row(4, "2.o5,8") + format_feed_row(5, "-3,8") +
      format_feed_row(6, ",") + format_feed_row(7, "1e99,8") + format_feed_row(8));
  EXPECT_EQ(result.exit_code, 0);
  const Records lines = parse_csv(result.stdout_text);
  EXPECT_THAT(get_text_column(lines, "flags"),
              ElementsAre("", HasSubstr("unreadable TOC"), HasSubstr("impossible TOC"),
                          "no readings", HasSubstr("unreadable TOC"), ""));
  EXPECT_EQ(lines.at(3).at("predicted"), "");
  EXPECT_EQ(lines.back().at("predicted"), lines.front().at("predicted"));
  EXPECT_THAT(result.stderr_text,
              testing::AllOf(HasSubstr("line 3 was passed over: it has 2 cells"),
                             HasSubstr("Passed over 6 lines")));
}

TEST_F(WatchTest, HandlesRandomlyCorruptedRows) {
  fit_model("--lags 14d --derive ratio=TOC/SS");
  const std::string valid_feed = format_csv(river_headers, simulate_river(3000, 3));
  std::string feed = valid_feed;
  Random random(1);
  for (int i = 0; i < 2000; ++i)
    feed[200 + random.uniform_int(feed.size() - 400)] =
        i % 2 == 0 ? static_cast<char>(random.uniform_int(256)) : ",\n\"{e<-09"[i % 9];
  const RunResult result = run_watch(feed);
  EXPECT_EQ(result.exit_code, 0) << result.stderr_text.substr(result.stderr_text.size() - 200);
  EXPECT_GT(std::ranges::count(result.stdout_text, '\n'), 1500);
  EXPECT_EQ(split(trim(result.stdout_text), '\n').back().substr(0, 10),
            split(trim(valid_feed), '\n').back().substr(0, 10));
}

TEST_F(WatchTest, FollowsFileThroughGrowthAndRotation) {
  fit_model();
  write_text("log.csv", feed_header + format_feed_row(1) + "2021-03-02,2.");
  BackgroundProcess process = start_watch("log.csv");
  ASSERT_TRUE(wait_for_rows(1));
  append_text("log.csv", "5,8\n");
  ASSERT_TRUE(wait_for_rows(2));
  fs::rename(test_directory / "log.csv", test_directory / "log.1");
  append_text("log.1", format_feed_row(3) + "2021-03-09,2.5,8");
  write_text("log.csv", "SS (mg/L),date,TOC (mg/L)\n8,2021-03-04,2.5\n");
  ASSERT_TRUE(wait_for_rows(4));
  // Truncated in place, and rewritten to more than its previous length.
  std::ofstream(test_directory / "log.csv")
      << feed_header + format_feed_row(5) + format_feed_row(6);
  ASSERT_TRUE(wait_for_rows(6));
  // Replaced atomically with one more row, as by an editor or rsync.
  write_text("log.csv", read_text("log.csv") + format_feed_row(7));
  ASSERT_TRUE(wait_for_rows(7));
  EXPECT_EQ(process.stop(SIGTERM), 0);
  const Records lines = read_csv("live.csv");
  EXPECT_EQ(get_text_column(lines, "date"), map_to_vector(make_indices(7), [](int day) {
              return format_feed_row(day + 1).substr(0, 10);
            }));
  EXPECT_THAT(get_text_column(lines, "predicted"), Each(lines[0].at("predicted")));
  EXPECT_THAT(read_text("live.log"), HasSubstr("ended in the middle"));
}

TEST_F(WatchTest, NewOnlyUsesExistingRowsAsHistory) {
  fit_model("--inputs TOC --lags 14d");
  const std::vector<std::string> lines =
      split(trim(format_csv(sensor_headers, simulate_river(60))), '\n');
  write_text("log.csv", join(std::span(lines).first(11), "\n") + '\n');
  const BackgroundProcess process = start_watch("log.csv --new-only");
  // The end of the initial read is not observable, so append rows until one is predicted.
  for (std::size_t next_line = 11; read_text("live.csv").empty();
       std::this_thread::sleep_for(std::chrono::milliseconds(200)))
    append_text("log.csv", lines.at(next_line++) + '\n');
  const Record first = read_csv("live.csv").at(0);
  EXPECT_GE(first.at("date"), lines[11].substr(0, 10));
  EXPECT_EQ(filter_records(parse_csv(run_successfully("predict cod log.csv")),
                           {{"date", first.at("date")}})
                .at(0)
                .at("predicted"),
            first.at("predicted"));
}

TEST_F(WatchTest, RaisesNoAlarmOnInDistributionData) {
  fit_model("");
  const Records lines = get_watch_output(simulate_river(600, 2));
  for (const char* flag : {"stuck", "drifted", "retrain"})
    EXPECT_EQ(find_first_flagged(lines, flag), 600) << flag;
}

TEST_F(WatchTest, FlagsStuckSensorPerStationUntilValueChanges) {
  fit_model();
  Records feed = simulate_river(80, 2);
  for (std::size_t i = 20; i < 60; i += 2) feed[i]["TOC (mg/L)"] = "2.777";
  for (std::size_t i = 21; i < 80; i += 2) feed[i]["SS (mg/L)"] = "<4";
  const Records lines = get_watch_output(feed, sensor_headers);
  for (std::size_t i = 0; i < lines.size(); ++i)
    EXPECT_EQ(lines[i].at("flags").ends_with("is stuck"), i >= 42 && i < 60 && i % 2 == 0) << i;
}

TEST_F(WatchTest, FlagsDrift) {
  fit_model();
  const Records lines = get_watch_output(transform_column(simulate_river(300, 2), "TOC (mg/L)", 100,
                                                          [](double toc) { return toc + 6; }),
                                         sensor_headers);
  EXPECT_THAT(find_first_flagged(lines, "TOC has drifted"),
              testing::AllOf(testing::Ge(150), testing::Le(180)));
  EXPECT_EQ(find_first_flagged(lines, "SS has drifted"), 300);
}

TEST_F(WatchTest, TracksErrorWidensIntervalsAndRecommendsRetraining) {
  fit_model("--limit 9");
  Random random(1);
  const Records feed = transform_column(simulate_river(900, 2), "COD (mg/L)", 200,
                                        [&](double cod) { return cod + 1.2 * random.normal(); });
  const RunResult result = run_watch(format_csv(river_headers, feed));
  const Records lines = parse_csv(result.stdout_text),
                batch_predictions = parse_csv(run_successfully("predict cod feed.txt"));
  const std::vector<double> observed = get_numeric_column(feed, "COD (mg/L)"),
                            predicted = get_numeric_column(lines, "predicted");
  const auto compute_coverage_and_log_loss = [&](const Records& output) {
    const auto lower = get_numeric_column(output, "lower"),
               upper = get_numeric_column(output, "upper"),
               probabilities = get_numeric_column(output, "probability:breach");
    double covered_count = 0, log_loss = 0;
    for (std::size_t i = 400; i < 900; ++i) {
      covered_count += lower[i] <= observed[i] && observed[i] <= upper[i];
      log_loss -= std::log(observed[i] > 9 ? probabilities[i] : 1 - probabilities[i]);
    }
    return std::pair(covered_count / 500, log_loss);
  };
  EXPECT_LT(compute_coverage_and_log_loss(batch_predictions).first, 0.6);
  EXPECT_NEAR(compute_coverage_and_log_loss(lines).first, 0.9, 0.04);
  EXPECT_LT(compute_coverage_and_log_loss(lines).second,
            compute_coverage_and_log_loss(batch_predictions).second);
  double squared_error_sum = 0;
  for (std::size_t i = 801; i < 900; i += 2)
    squared_error_sum += std::pow(observed[i] - predicted[i], 2);
  EXPECT_NEAR(get_numeric_column(lines, "recent_rmse").back(), std::sqrt(squared_error_sum / 50),
              1e-9);
  EXPECT_THAT(find_first_flagged(lines, "retrain"),
              testing::AllOf(testing::Gt(200), testing::Lt(300)));
  EXPECT_THAT(result.stderr_text, HasSubstr("retrain the model"));
}

TEST_F(WatchTest, MatchesLateResultsToPredictionsByTime) {
  fit_model();
  const std::string start =
      "date,TOC (mg/L),SS (mg/L),COD (mg/L)\n2021-03-01 09:00,2,8,\n2021-03-01 10:00,4,8,\n";
  const std::string results = "2021-03-01 09:20,,,7\n2021-03-01 09:20,,,7\n2021-02-01 09:00,,,70\n",
                    last = "2021-03-06 10:00,3,8,\n";
  write_text("lab.csv", "date,a,b,COD (mg/L)\n" + results);
  const std::array runs{run_watch(start + results + last),
                        run_watch(start + last, "--lab lab.csv")};
  for (const RunResult& result : runs) {
    const Records lines = parse_csv(result.stdout_text);
    ASSERT_EQ(lines.size(), 3);
    EXPECT_EQ(lines[0].at("recent_rmse"), "");
    EXPECT_DOUBLE_EQ(get_numeric_column(lines, "recent_rmse")[2],
                     std::abs(7 - get_numeric_column(lines, "predicted")[0]));
    EXPECT_THAT(result.stderr_text, testing::AllOf(HasSubstr("after 1 lab result:"),
                                                   HasSubstr("no prediction was found for 1"),
                                                   Not(HasSubstr("retrain"))));
  }
}

TEST_F(WatchTest, LabFileIsEquivalentToResultsInFeed) {
  fit_model();
  const Records feed = simulate_river(80, 2), upper = filter_records(feed, {{"station", "Upper"}});
  for (const auto& [rows, headers] : {std::pair(feed, split("date,station,COD (mg/L)", ',')),
                                      std::pair(upper, split("date,COD (mg/L)", ','))}) {
    write_text("lab.csv", format_csv(headers, rows));
    EXPECT_EQ(run_watch(format_csv(sensor_headers, rows), "--lab lab.csv").stdout_text,
              run_watch(format_csv(river_headers, rows)).stdout_text);
  }
}

TEST_F(WatchTest, DoesNotPredictLateResultRowWithGroupLabel) {
  fit_model("--inputs TOC --by weather");
  const RunResult result =
      run_watch("date,weather,TOC,COD\n2021-03-01,dry,3,\n2021-03-01,dry,,9\n");
  EXPECT_EQ(parse_csv(result.stdout_text).size(), 1);
  EXPECT_THAT(result.stderr_text, HasSubstr("after 1 lab result:"));
}

TEST_F(WatchTest, KeepsOutOfRangeValuesSeenInTraining) {
  write_text("river.csv",
             format_csv(river_headers, transform_column(simulate_river(150), "TOC (mg/L)", 0,
                                                        [](double toc) { return toc - 3; })));
  fit_model();
  EXPECT_EQ(get_text_column(parse_csv(run_successfully("watch cod < river.csv")), "predicted"),
            get_text_column(parse_csv(run_successfully("predict cod river.csv")), "predicted"));
}

TEST_F(WatchTest, TreatsFeedAsJoinedTable) {
  write_text("lab.csv", format_csv({"date", "station", "pH", "COD (mg/L)"}, simulate_river(150)));
  write_text("sonde.csv", format_csv({"date", "station", "pH", "TOC (mg/L)"}, simulate_river(150)));
  run_successfully(
      "study lab.csv --target COD --models linear --join sonde.csv --ignore pH --lags 14d --out "
      "cod");
  EXPECT_EQ(get_text_column(parse_csv(run_successfully("watch cod < sonde.csv")), "predicted"),
            get_text_column(parse_csv(run_successfully("predict cod sonde.csv --join sonde.csv")),
                            "predicted"));
}

TEST_F(WatchTest, RecommendsRetrainingWhenAccuracyDrops) {
  fit_model("--classes 8.5");
  const Records lines =
      get_watch_output(transform_column(simulate_river(300, 2), "COD (mg/L)", 150,
                                        [](double cod) { return cod > 8.5 ? 1.0 : 20.0; }));
  EXPECT_GT(get_numeric_column(lines, "recent_accuracy")[149], 0.8);
  EXPECT_THAT(find_first_flagged(lines, "retrain"),
              testing::AllOf(testing::Gt(150), testing::Lt(220)));
}

TEST_F(WatchTest, BinsLabResultsByStudyThresholds) {
  fit_model("--inputs TOC --classes 8.5");
  const auto get_accuracy_after = [&](const std::string& result) {
    const Record line =
        parse_csv(run_watch("TOC,COD (ug/L)\n1," + result + '\n').stdout_text).at(0);
    EXPECT_EQ(line.at("predicted"), "low");
    return line.at("recent_accuracy");
  };
  for (const auto& [result, accuracy] :
       Record{{"8500", "1"}, {"8501", "0"}, {"<8500", "1"}, {">8500", "0"}, {"<9000", ""}})
    EXPECT_EQ(get_accuracy_after(result), accuracy) << result;
}

TEST_F(WatchTest, ScoresTextClassLabels) {
  run_successfully("study river.csv --target weather --models linear --out cod");
  const Records feed = simulate_river(40, 2), lines = get_watch_output(feed);
  double correct_count = 0;
  for (std::size_t i = 1; i < feed.size(); i += 2)
    correct_count += lines.at(i).at("predicted") == feed[i].at("weather");
  EXPECT_DOUBLE_EQ(get_numeric_column(lines, "recent_accuracy").back(), correct_count / 20);
}

TEST_F(WatchTest, IgnoresUninformativeDetectionLimit) {
  fit_model("--inputs TOC");
  EXPECT_THAT(
      get_text_column(parse_csv(run_watch("TOC,COD\n1,<5000\n1,<9\n").stdout_text), "recent_rmse"),
      ElementsAre("", "0"));
}

TEST_F(WatchTest, FlagsDecreasingTimestampPerStation) {
  fit_model();
  std::string feed = "date,TOC (mg/L),SS (mg/L),station\n";
  for (const int day : {1, 3, 2, 4, 4, 30, 5, 6}) feed += format_feed_row(day, "2.5,8,Upper");
  const RunResult result = run_watch(feed + format_feed_row(1, "2.5,8,Lower"));
  EXPECT_THAT(
      map_to_vector(get_text_column(parse_csv(result.stdout_text), "flags"),
                    [](const std::string& flags) { return flags.contains("time goes backwards"); }),
      ElementsAre(false, false, true, false, false, false, true, false, false));
  EXPECT_THAT(result.stderr_text,
              HasSubstr("Upper: The time goes backwards, from 2021-03-03 to 2021-03-02"));
}

}  // namespace
}  // namespace thalweg
