#include <fmt/core.h>

#include <cmath>
#include <span>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "program.hpp"
#include "table/time.hpp"

namespace thalweg {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

const std::vector<std::string> buoy_headers{"time",      "station", "Tw (°C)",
                                            "DO (mg/L)", "DO (%)",  "sky"};
const std::string forecast_flags =
    " --target 'DO (mg/L)' --horizon 3h --lags 2h --windows 5h --window-statistics mean,most "
    "--models "
    "lightgbm";

std::string format_hour(double hour_index) {
  return table::format_time_compact(1'600'041'600 + hour_index * 3600);
}

// Returns simulated hourly readings of two buoys, with a daily cycle, a drift and a few missing
// values.
Records simulate_buoys(std::size_t hour_count) {
  Random random(1);
  return map_to_vector(make_indices(2 * hour_count), [&](std::uint32_t row) {
    const std::uint32_t hour_index = row / 2;
    const double temperature = 15 + 3 * std::sin(hour_index * 0.2618) + random.normal() / 5,
                 oxygen =
                     12 - temperature / 4 + row % 2 + hour_index / 200.0 + random.normal() / 20;
    return Record{{"time", format_hour(hour_index)},
                  {"station", row % 2 == 0 ? "Upper" : "Lower"},
                  {"Tw (°C)", row % 23 == 5 ? "" : fmt::format("{:.2f}", temperature)},
                  {"DO (mg/L)", fmt::format("{:.3f}", oxygen)},
                  {"DO (%)", fmt::format("{:.2f}", oxygen * (temperature + 31.6) / 4.68)},
                  {"sky", random.uniform() < 0.3 ? "cloud" : "clear"}};
  });
}

class ForecastTest : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write_text("buoys.csv", format_csv(buoy_headers, rows));
  }

  Records read_predictions(const std::string& directory, const std::string& model,
                           const std::string& partition) {
    return filter_records(read_csv(directory + "/predictions.csv"),
                          {{"model", model}, {"part", partition}});
  }

  // Writes other.csv, in which every reading from `first_row` onward is changed.
  void write_changed_future(std::size_t first_row) {
    Records changed = rows;
    for (Record& row : std::span(changed).subspan(first_row))
      row = {{"time", row["time"]}, {"station", row["station"]},
             {"Tw (°C)", "30"},     {"DO (mg/L)", "2"},
             {"DO (%)", "20"},      {"sky", "fog"}};
    write_text("other.csv", format_csv(buoy_headers, changed));
  }

  Records rows = simulate_buoys(200);
};

TEST_F(ForecastTest, JoinsTablesAcrossTimeZonesByInstant) {
  std::string samples = "time,COD\n", local_record = "time,TOC\n", utc_record = local_record;
  for (int i = 0; i < 120; ++i) {
    const int toc = 5 + i * 37 % 23;
    const std::string local_time = table::format_time(1'600'043'400 + i * 3600) + "+10:00";
    samples += fmt::format("{},{}\n", local_time, 3 * toc + i * 11 % 17);
    local_record += fmt::format("{},{}\n", local_time, toc);
    utc_record += fmt::format("{}Z,{}\n", table::format_time(1'600'043'400 + (i - 10) * 3600), toc);
  }
  write_text("lab.csv", samples);
  write_text("local.csv", local_record);
  write_text("utc.csv", utc_record);
  run_successfully("study lab.csv --target COD --models linear --join local.csv --out a");
  run_successfully("study lab.csv --target COD --models linear --join utc.csv --out b");
  EXPECT_EQ(read_text("a/predictions.csv"), read_text("b/predictions.csv"));
  EXPECT_EQ(run_successfully("predict a lab.csv --join utc.csv"),
            run_successfully("predict a lab.csv --join local.csv"));
}

// The test partition begins at hour 140, so its first forecast is issued at hour 137.
TEST_F(ForecastTest, StudyHasNoLookAhead) {
  run_successfully("study buoys.csv --out a" + forecast_flags);
  for (const std::size_t first_changed : {138, 170}) {
    write_changed_future(2 * first_changed);
    run_successfully("study other.csv --out b" + forecast_flags);
    for (const char* model : {"lightgbm", "linear", "persistence", "mean"}) {
      for (const char* column : {"predicted", "lower", "upper"}) {
        auto original = get_text_column(read_predictions("a", model, "test"), column),
             modified = get_text_column(read_predictions("b", model, "test"), column);
        const std::size_t equal_prefix_length =
            std::ranges::mismatch(original, modified).in1 - original.begin();
        EXPECT_GE(equal_prefix_length, 2 * (first_changed + 3 - 140)) << model << column;
        EXPECT_EQ(equal_prefix_length == original.size(), model == std::string("mean"))
            << model << column;
      }
    }
  }
}

TEST_F(ForecastTest, PredictHasNoLookAhead) {
  run_successfully("study buoys.csv --out a" + forecast_flags);
  write_changed_future(300);
  const Records original = parse_csv(run_successfully("predict a buoys.csv")),
                modified = parse_csv(run_successfully("predict a other.csv"));
  EXPECT_EQ(std::ranges::mismatch(original, modified).in1 - original.begin(), 300);
  EXPECT_EQ(original.back().at("time"), format_hour(199));
  EXPECT_EQ(original.back().at("forecast_time"), format_hour(202));
  EXPECT_NEAR(get_numeric_column(original, "predicted").back(),
              get_numeric_column(simulate_buoys(203), "DO (mg/L)").back(), 0.5);
}

TEST_F(ForecastTest, RebuildsLagFeaturesInAnyRowOrder) {
  rows.erase(rows.begin() + 330, rows.begin() + 345);
  rows.push_back(rows[300]);
  rows.back()["DO (mg/L)"] = "9.1";
  write_text("buoys.csv", format_csv(buoy_headers, rows));
  run_successfully("study buoys.csv --derive oxygen_deficit,season --out a" + forecast_flags);
  Random(1).shuffle(rows);
  write_text("shuffled.csv", format_csv(buoy_headers, rows));
  std::map<std::string, std::string> rebuilt;
  for (Record line : parse_csv(run_successfully("explain a shuffled.csv")))
    rebuilt[line["forecast_time"] + line["station"] + line["input"]] = line["value"];
  std::map<std::string, std::string> samples;
  for (Record line : read_predictions("a", "linear", "test"))
    samples[line["row"]] = line["time"] + line["station"];
  std::size_t compared_count = 0;
  for (Record line : filter_records(read_csv("a/shap.csv"), {{"model", "linear"}})) {
    const auto match = rebuilt.find(samples[line["row"]] + line["input"]);
    if (match == rebuilt.end()) continue;
    EXPECT_EQ(line["value"], match->second) << match->first;
    ++compared_count;
  }
  EXPECT_GT(compared_count, 100 * 15);
}

TEST_F(ForecastTest, PersistenceUsesLastAvailableResult) {
  for (const auto& [options, hour_count] :
       {std::pair("", 3), std::pair(" --delay 'DO (mg/L)=2h'", 5)}) {
    run_successfully("study buoys.csv --out a" + forecast_flags + options);
    const std::vector<double> observed = get_numeric_column(rows, "DO (mg/L)");
    EXPECT_THAT(
        get_numeric_column(read_predictions("a", "persistence", "test"), "predicted"),
        testing::ElementsAreArray(std::span(observed).subspan(2 * (140 - hour_count), 120)));
    EXPECT_EQ(read_predictions("a", "linear", "train").size(), 2 * (141 - hour_count));
    EXPECT_THAT(read_text("a/shap.csv"),
                HasSubstr(fmt::format("DO (mg/L) {}h before", hour_count)));
  }
  EXPECT_THAT(read_text("a/shap.csv"), Not(HasSubstr("DO (mg/L) 3h before")));
  EXPECT_THAT(read_text("a/report.html"), HasSubstr("3h ahead"));
  EXPECT_THAT(read_text("a/report.html"), HasSubstr("repeating the last known result"));
}

TEST_F(ForecastTest, UsesOnlyLagsOfLeakingColumn) {
  run_successfully(
      "study buoys.csv --target 'DO (mg/L)' --lags 1h --windows 2h --models linear --out a");
  const Records shap = filter_records(read_csv("a/shap.csv"), {{"row", "400"}});
  EXPECT_THAT(get_text_column(shap, "input"), Not(testing::Contains("DO (%)")));
  const std::vector<double> percent = get_numeric_column(rows, "DO (%)");
  EXPECT_THAT(get_numeric_column(filter_records(shap, {{"input", "DO (%) 1h before"}}), "value"),
              ElementsAre(percent[396]));
  EXPECT_THAT(get_numeric_column(filter_records(shap, {{"input", "DO (%) 2h mean"}}), "value"),
              ElementsAre(DoubleNear((percent[394] + percent[396]) / 2, 1e-9)));
}

TEST_F(ForecastTest, FlagsMissingHistoryAndStaleResult) {
  run_successfully("study buoys.csv --out a" + forecast_flags);
  for (Record& row : std::span(rows).subspan(380)) row["DO (mg/L)"] = "";
  write_text("new.csv", format_csv(buoy_headers, rows));
  const auto flags = get_text_column(parse_csv(run_successfully("predict a new.csv")), "flags");
  EXPECT_THAT(flags.front(), HasSubstr("missing Tw 5h before"));
  EXPECT_THAT(flags[379], Not(HasSubstr("old result")));
  EXPECT_THAT(flags.back(), HasSubstr("DO (mg/L) 3h before is an old result"));
}

// DO rises by 0.05 per hour, so every test value exceeds the training range. Persistence at a
// 3-hour horizon has an error of 0.15.
TEST_F(ForecastTest, ExtrapolatesTrendBeyondTrainingRange) {
  Random random(2);
  for (std::size_t row = 0; row < rows.size(); ++row)
    rows[row]["DO (mg/L)"] = std::to_string(2 + row / 40.0 + random.normal() / 50);
  write_text("rising.csv", format_csv({"time", "station", "Tw (°C)", "DO (mg/L)"}, rows));
  run_successfully(
      "study rising.csv --target DO --horizon 3h --models blend,xgboost --set "
      "xgboost.n_estimators=20,40 --out a");
  const auto get_test_rmse = [&](const char* model) {
    return get_numeric_column(
               filter_records(
                   read_csv("a/metrics.csv"),
                   {{"model", model}, {"part", "test"}, {"metric", "rmse"}, {"station", ""}}),
               "value")
        .at(0);
  };
  EXPECT_THAT(get_text_column(read_csv("a/metrics.csv"), "input_set"), testing::Contains("2"));
  EXPECT_NEAR(get_test_rmse("persistence"), 0.15, 0.01);
  EXPECT_LT(get_test_rmse("xgboost"), 0.1);
  EXPECT_LT(get_test_rmse("blend"), 0.1);
  const double last_prediction =
      get_numeric_column(parse_csv(run_successfully("predict a rising.csv")), "predicted").back();
  EXPECT_NEAR(last_prediction, 2 + 405 / 40.0, 0.1);
  const auto shap_values = get_numeric_column(
      filter_records(parse_csv(run_successfully("explain a rising.csv")), {{"row", "401"}}),
      "shap");
  EXPECT_NEAR(std::reduce(shap_values.begin(), shap_values.end()), last_prediction, 1e-9);
}

TEST_F(ForecastTest, RejectsInvalidTemporalOptions) {
  const std::string study_command = "study buoys.csv --target Tw ";
  expect_input_error(study_command + "--horizon 1m", {"--horizon", "\"1m\"", "30min"});
  expect_input_error(study_command + "--lags 1h,,2h", {"--lags"});
  expect_input_error(study_command + "--windows=-1d", {"--windows"});
  expect_input_error(study_command + "--horizon 1h --split random:0.7", {"--split time"});
  expect_input_error(study_command + "--horizon 30d", {"shorter --horizon"});
  expect_input_error(study_command + "--windows 6h --window-statistics mode", {"mode"});
  expect_input_error(study_command + "--lags 1h --past-of sky", {"sky", "not a measured number"});
  expect_input_error(study_command + "--delay Tw", {"COLUMN=DURATION"});
  write_text("timeless.csv", format_csv({"Tw (°C)", "DO (mg/L)"}, rows));
  expect_input_error("study timeless.csv --target DO --lags 1h", {"has no times"});
  run_successfully(study_command + "--horizon 1h --models linear --out a");
  expect_input_error("predict a timeless.csv", {"has no times"});
  expect_input_error("predict a buoys.csv --join buoys.csv", {"joined 0 files"});
}

// Adds a lab sample 20 minutes after every fifth reading. Its COD is about ten times that reading's
// DO.
class JoinTest : public ForecastTest {
 protected:
  void SetUp() override {
    ForecastTest::SetUp();
    for (std::size_t row = 20; row < rows.size(); row += 5) {
      const std::size_t hour_index = row / 2;
      lab.push_back({{"time", format_hour(hour_index + 1 / 3.0)},
                     {"station", rows[row]["station"]},
                     {"Tw (°C)", std::to_string(row % 7 + 10)},
                     {"COD", std::to_string(10 * std::stod(rows[row]["DO (mg/L)"]) + row % 3)},
                     {"paired", rows[row]["DO (mg/L)"]},
                     {"earlier", rows[row - 2]["DO (mg/L)"]}});
    }
    write_text("lab.csv", format_csv({"time", "station", "COD"}, lab));
  }

  std::vector<double> get_input_values(const std::string& input, const std::string& arguments) {
    return get_numeric_column(
        filter_records(parse_csv(run_successfully("explain a " + arguments)), {{"input", input}}),
        "value");
  }

  const std::string study_command = "study lab.csv --target COD --models linear --out a --join ";
  Records lab;
};

TEST_F(JoinTest, UsesLatestStationReadingAndLagsJoinedTable) {
  run_successfully(study_command + "buoys.csv --lags 1h --windows 1d --ignore 'DO (%)'");
  EXPECT_EQ(get_input_values("DO (mg/L)", "lab.csv --join buoys.csv"),
            get_numeric_column(lab, "paired"));
  EXPECT_EQ(get_input_values("DO (mg/L) 1h before", "lab.csv --join buoys.csv"),
            get_numeric_column(lab, "earlier"));
  const std::vector<double> paired = get_numeric_column(lab, "paired");
  EXPECT_THAT(
      get_numeric_column(filter_records(read_csv("a/shap.csv"), {{"input", "DO (mg/L)"}}), "value"),
      testing::ElementsAreArray(std::span(paired).last(23)));
  EXPECT_THAT(read_text("a/shap.csv"), Not(HasSubstr("COD 1")));
  EXPECT_EQ(get_input_values("DO (mg/L)", "buoys.csv"), get_numeric_column(rows, "DO (mg/L)"));
  expect_input_error("predict a lab.csv", {"lacks", "--join"});
  expect_input_error("predict a lab.csv --join buoys.csv -o buoys.csv", {"buoys.csv"});
}

TEST_F(JoinTest, ReproducesFromStudyFileUntilJoinedTableChanges) {
  run_successfully(study_command + "buoys.csv --windows 6h");
  run_successfully("study a/study.toml --out b");
  EXPECT_EQ(get_checksums("a"), get_checksums("b"));
  write_text("buoys.csv", format_csv(buoy_headers, simulate_buoys(201)));
  expect_input_error("study a/study.toml --out b", {"changed"});
}

TEST_F(JoinTest, DisambiguatesDuplicateColumnNames) {
  write_text("lab.csv", format_csv({"time", "station", "Tw (°C)", "COD"}, lab));
  run_successfully(study_command + "buoys.csv");
  EXPECT_EQ(get_input_values("Tw", "lab.csv --join buoys.csv"), get_numeric_column(lab, "Tw (°C)"));
  EXPECT_EQ(get_input_values("Tw in buoys", "lab.csv --join buoys.csv")[0],
            get_numeric_column(rows, "Tw (°C)")[20]);
  expect_input_error("predict a buoys.csv", {"both", "--join"});
}

TEST_F(JoinTest, DateOnlyRowsHaveNoSameDayLookAhead) {
  const Records days = map_to_vector(make_indices(9), [](std::uint32_t day) {
    return Record{{"date", format_hour(24.0 * day)}, {"rain (mm)", std::to_string(day * day)}};
  });
  write_text("rain.csv", format_csv({"date", "rain (mm)"}, days));
  run_successfully(study_command + "rain.csv");
  EXPECT_EQ(get_input_values("rain", "lab.csv --join rain.csv").back(), 49);
  write_text("dated.csv", "time,station\n" + format_hour(48) + ",Lower\n");
  run_successfully(study_command + "buoys.csv");
  EXPECT_THAT(get_input_values("DO (mg/L)", "dated.csv --join buoys.csv"),
              Pointwise(testing::Eq(), {get_numeric_column(rows, "DO (mg/L)")[2 * 48 + 1]}));
}

TEST_F(JoinTest, RejectsUnmatchedOrInvalidJoinedTable) {
  expect_input_error(study_command + "buoys.csv --tolerance 10min",
                     {"10min", "--tolerance", "2020-09-14"});
  write_text("lab.csv", format_csv({"time", "COD"}, lab));
  expect_input_error(study_command + "buoys.csv", {"2 stations"});
  rows[7]["DO (mg/L)"] = "9.o";
  write_text("upper.csv", format_csv({"time", "DO (mg/L)"}, rows));
  expect_input_error(study_command + "upper.csv", {"upper.csv, row 9", "9.o"});
}

}  // namespace
}  // namespace thalweg
