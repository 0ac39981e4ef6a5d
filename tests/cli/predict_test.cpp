#include "program.hpp"

namespace thalweg {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class PredictCommandTest : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    run_successfully("study river.csv --target COD --models xgboost --out o");
    write_text("new.csv", format_csv(river_headers, samples));
  }

  Records samples = simulate_river(20, 2);
};

TEST_F(PredictCommandTest, PredictsNewSamplesWithIntervals) {
  const std::string text = run_successfully("predict o/model.thalweg new.csv");
  EXPECT_THAT(text,
              testing::StartsWith(
                  "row,date,station,target,predicted,lower,upper,flags\n2,2000-01-01,Upper,COD,"));
  const Records predictions = parse_csv(text);
  EXPECT_THAT(get_numeric_column(predictions, "predicted"),
              Pointwise(DoubleNear(3), get_numeric_column(samples, "COD (mg/L)")));
  EXPECT_THAT(get_numeric_column(predictions, "lower"),
              Pointwise(testing::Lt(), get_numeric_column(predictions, "predicted")));
  EXPECT_EQ(run_successfully("predict o - <new.csv"), text);
}

TEST_F(PredictCommandTest, CopiesRowNumberLocationAndCoordinates) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].insert({{"row", "r" + std::to_string(i)},
                       {"District", "North"},
                       {"Longitude", "-71." + std::to_string(10 * i + 101)},
                       {"Latitude", "27 21 N"}});
  }
  std::vector<std::string> headers = river_headers;
  headers.insert(headers.end(), {"row", "District", "Longitude", "Latitude"});
  write_text("wells.csv", format_csv(headers, samples));
  for (const std::string command : {"predict", "explain"}) {
    const Records lines =
        filter_records(parse_csv(run_successfully(command + " o wells.csv")), {{"row", "5"}});
    ASSERT_FALSE(lines.empty()) << command;
    for (const char* header : {"date", "station", "District", "Longitude", "Latitude"})
      EXPECT_EQ(lines[0].at(header), samples[3].at(header)) << command;
    EXPECT_EQ(lines[0].at("row #2"), "r3");
    EXPECT_FALSE(lines[0].contains("weather"));
  }
}

TEST_F(PredictCommandTest, UsesModelRefittedOnAllRows) {
  const Records predictions = parse_csv(run_successfully("predict o/model.thalweg river.csv"));
  const std::vector<double> predicted = get_numeric_column(predictions, "predicted"),
                            observed = get_numeric_column(simulate_river(150), "COD (mg/L)");
  // XGBoost reproduces its training rows, except those whose missing pH is now imputed.
  for (std::size_t row = 0; row < observed.size(); ++row)
    EXPECT_NEAR(predicted.at(row), observed[row],
                predictions[row].at("flags").contains("missing pH") ? 0.5 : 0.05)
        << row;
}

TEST_F(PredictCommandTest, MatchesColumnsByName) {
  std::string shuffled =
      format_csv({"weather", "TOC (mg/L)", "station", "SS (mg/L)", "date", "pH"}, samples);
  shuffled.replace(0, shuffled.find('\n'), "WEATHER,toc (mg/l),Station,ss (mg/L),DATE,PH");
  write_text("shuffled.csv", shuffled);
  EXPECT_EQ(run_successfully("predict o/model.thalweg shuffled.csv"),
            run_successfully("predict o/model.thalweg new.csv"));
}

TEST_F(PredictCommandTest, KeepsNamesWithCommasAndBrackets) {
  const std::string input = "2,4-D [total] {α}", target = "PCB <sum>, dry";
  Records rows = simulate_river(60);
  for (Record& row : rows) {
    row[input] = row.at("TOC (mg/L)");
    row[target] = row.at("COD (mg/L)");
  }
  write_text("named.csv", format_csv({"date", input, target}, rows));
  run_successfully("study named.csv --target '" + target +
                   "' --models xgboost,lightgbm --out named");
  const Records shap = parse_csv(run_successfully("explain named named.csv"));
  EXPECT_EQ(filter_records(shap, {{"target", target}, {"input", input}}).size(), rows.size());
  EXPECT_THAT(read_text("named/report.html"), testing::HasSubstr(input));
}

TEST_F(PredictCommandTest, TreatsUnseenCategoryAsMissingAndFlagsIt) {
  samples.assign(3, simulate_river(1)[0]);
  samples[0]["weather"] = "snow";
  samples[1]["weather"] = "";
  samples[2]["TOC (mg/L)"] = "400";
  write_text("new.csv", format_csv(river_headers, samples));
  const Records predictions = parse_csv(run_successfully("predict o/model.thalweg new.csv"));
  EXPECT_EQ(predictions.at(0).at("predicted"), predictions.at(1).at("predicted"));
  EXPECT_THAT(get_text_column(predictions, "flags"),
              ElementsAre("unseen category of weather", "missing weather",
                          "TOC outside the training range; unlike any training row"));
}

TEST_F(PredictCommandTest, WidensIntervalForInputNeverMissingInTraining) {
  samples = simulate_river(300, 4);
  for (Record& sample : samples) sample["TOC (mg/L)"] = "";
  write_text("new.csv", format_csv(river_headers, samples));
  const Records predictions = parse_csv(run_successfully("predict o/model.thalweg new.csv"));
  const std::vector<double> lower = get_numeric_column(predictions, "lower"),
                            upper = get_numeric_column(predictions, "upper"),
                            truth = get_numeric_column(samples, "COD (mg/L)");
  int covered_count = 0;
  for (std::size_t row = 0; row < truth.size(); ++row)
    covered_count += lower[row] <= truth[row] && truth[row] <= upper[row];
  EXPECT_NEAR(covered_count, 270, 15);  // Three standard deviations of a 90% interval's count.
}

TEST_F(PredictCommandTest, ExceedanceProbabilityAccountsForMissingInput) {
  run_successfully(
      "study river.csv --target COD --models linear --inputs TOC,SS --limit 11 --out o");
  samples = simulate_river(300, 4);
  double exceedance_count = 0, expected = 0;
  for (Record& sample : samples) {
    exceedance_count += std::stod(sample["COD (mg/L)"]) > 11;
    sample["TOC (mg/L)"] = "";
  }
  write_text("new.csv", format_csv(river_headers, samples));
  for (const double probability :
       get_numeric_column(parse_csv(run_successfully("predict o new.csv")), "probability:breach"))
    expected += probability;
  EXPECT_NEAR(expected / exceedance_count, 1, 0.35);
}

TEST_F(PredictCommandTest, ClampsPredictionToPhysicalBoundAndExplainsIt) {
  std::string csv_text = "flow,COD (mg/L)\n";
  for (int i = 0; i < 60; ++i)
    csv_text += std::to_string(i) + ',' + std::to_string(60 - i + i % 3) + '\n';
  write_text("line.csv", csv_text);
  write_text("new.csv", "flow\n30\n90\n");
  run_successfully("study line.csv --target COD --models linear --inputs flow --out o");
  const Records predictions = parse_csv(run_successfully("predict o new.csv")),
                shap = parse_csv(run_successfully("explain o new.csv"));
  EXPECT_THAT(get_numeric_column(predictions, "predicted"), ElementsAre(DoubleNear(31, 1), 0));
  EXPECT_THAT(get_text_column(predictions, "flags"),
              ElementsAre("", HasSubstr("held at the least possible")));
  EXPECT_THAT(get_text_column(shap, "input"),
              ElementsAre("(base)", "flow", "(base)", "flow", "(bound)"));
  const std::vector<double> shap_values = get_numeric_column(shap, "shap");
  EXPECT_NEAR(shap_values.at(2) + shap_values.at(3) + shap_values.at(4), 0, 1e-9);
}

TEST_F(PredictCommandTest, PassesAmbiguousDateThrough) {
  samples.resize(1);
  samples[0]["date"] = "03/04/2021";
  write_text("new.csv", format_csv(river_headers, samples));
  EXPECT_THAT(run_successfully("predict o/model.thalweg new.csv"),
              HasSubstr("\n2,03/04/2021,Upper,COD,"));
}

TEST_F(PredictCommandTest, ShapValuesSumToPrediction) {
  run_successfully("explain o/model.thalweg new.csv -o shap.csv");
  std::vector<double> totals(samples.size());
  for (const Record& record : read_csv("shap.csv"))
    totals.at(std::stoi(record.at("row")) - 2) += std::stod(record.at("shap"));
  EXPECT_THAT(totals, Pointwise(DoubleNear(1e-9),
                                get_numeric_column(
                                    parse_csv(run_successfully("predict o/model.thalweg new.csv")),
                                    "predicted")));
}

TEST_F(PredictCommandTest, RejectsInvalidInputAndPreservesPreviousOutput) {
  write_text("estimates.csv", "good");
  write_text("cut.thalweg", read_text("o/model.thalweg").substr(0, 5000));
  write_text("lacking.csv", format_csv({"date", "pH", "weather"}, samples));
  for (Record& sample : samples) sample["TOC (mg/L)"] = "high";
  write_text("words.csv", format_csv(river_headers, samples));
  expect_input_error("predict cut.thalweg new.csv -o estimates.csv", {"cut.thalweg is damaged"});
  expect_input_error("predict new.csv new.csv", {"new.csv is not a Thalweg model"});
  expect_input_error("explain o/model.thalweg lacking.csv -o estimates.csv",
                     {"\"SS (mg/L)\", \"TOC (mg/L)\""});
  expect_input_error("predict o/model.thalweg words.csv", {"row 2", "\"high\" is not a number"});
  expect_input_error("predict o/model.thalweg new.csv -o new.csv", {"new.csv is an input"});
  EXPECT_EQ(read_text("estimates.csv"), "good");
  EXPECT_THAT(run_program("predict o/model.thalweg").stderr_text, HasSubstr("takes MODEL FILE"));
}

}  // namespace
}  // namespace thalweg
