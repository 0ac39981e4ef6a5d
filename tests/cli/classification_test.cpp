#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "program.hpp"
#include "stats/statistics.hpp"

namespace thalweg {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::SizeIs;

// Returns simulated wells in which arsenic increases with iron and longitude. About 10% are in the
// high class.
Records simulate_wells(std::size_t row_count, int seed = 1) {
  Random random(seed);
  return map_to_vector(make_indices(row_count), [&](std::uint32_t) {
    const double east = random.normal(), iron = random.normal(),
                 arsenic = std::exp(0.6 + 0.8 * iron + 0.7 * east + 0.8 * random.normal());
    return Record{{"Longitude", fmt::format("{:.3f}", 85 + east)},
                  {"Latitude", fmt::format("{:.3f}", 25 + random.normal())},
                  {"pH", fmt::format("{:.1f}", 7 + random.normal() / 3)},
                  {"Fe (mg/L)", fmt::format("{:.3f}", std::exp(iron))},
                  {"As (µg/L)", fmt::format("{:.1f}", arsenic)},
                  {"As class", arsenic > 10.05 ? "Unsafe" : "Safe"}};
  });
}

class ClassificationTest : public ProgramTest {
 protected:
  void run_study(const std::string& options) {
    write_text("wells.csv", format_csv(headers, samples));
    run_successfully("study wells.csv --out o " + options);
  }
  // Returns the mean test score over all splits.
  double get_test_score(const std::string& metric, const std::string& decision = "") const {
    const Record key{{"chosen", "1"}, {"part", "test"}, {"metric", metric}, {"decision", decision}};
    return stats::Moments::compute(
               get_numeric_column(filter_records(read_csv("o/metrics.csv"), key), "value"))
        .mean;
  }
  nlohmann::json read_analysis() const {
    return nlohmann::json::parse(read_text("o/result.json"))["analyses"][0];
  }

  Records samples = simulate_wells(400);
  std::vector<std::string> headers{"Longitude", "Latitude", "pH", "Fe (mg/L)", "As (µg/L)"};
};

TEST_F(ClassificationTest, DefaultRuleDetectsRareClassAndArgmaxIsReported) {
  samples = simulate_wells(3000);
  run_study("--target As --classes 10 --models lightgbm,linear");
  EXPECT_GT(get_test_score("auc"), 0.85);
  EXPECT_GT(get_test_score("sensitivity:high"), 0.75);
  EXPECT_LT(get_test_score("sensitivity:high", "likeliest"), 0.55);
  const double balanced_accuracy = get_test_score("accuracy"),
               argmax_accuracy = get_test_score("accuracy", "likeliest");
  run_study("--target As --classes 10 --models lightgbm,linear --decide likeliest");
  EXPECT_EQ(get_test_score("accuracy"), argmax_accuracy);
  EXPECT_EQ(get_test_score("accuracy", "balanced"), balanced_accuracy);
  run_study("--target As --classes 5,10 --models linear --sensitivity 0.95 --repeats 10");
  EXPECT_NEAR(get_test_score("sensitivity:high"), 0.95, 0.02);
  EXPECT_LT(get_test_score("flagged"), 0.55);
  run_study("--target As --classes 5,10 --models linear --sensitivity 0.6 --concern Low");
  EXPECT_NEAR(get_test_score("sensitivity:low"), 0.6, 0.06);
}

TEST_F(ClassificationTest, AssignsThresholdToLowerClassAndDropsAmbiguousNonDetects) {
  const std::vector<std::string> cells{"5", "5.01", "10", "<5", ">10", "<8", ">7", "ND"};
  for (std::size_t row = 0; row < cells.size(); ++row) samples[row]["As (µg/L)"] = cells[row];
  run_study(
      "--target As --classes 0.005,0.01mg/L --class-names fine,watch,shut --models linear --split "
      "none");
  Records first_rows =
      filter_records(read_csv("o/predictions.csv"), {{"model", "linear"}, {"part", "train"}});
  first_rows.resize(6);
  EXPECT_THAT(get_text_column(first_rows, "row"), ElementsAre("2", "3", "4", "5", "6", "10"));
  first_rows.pop_back();
  EXPECT_NEAR(read_analysis()["target"]["summaries"][0]["correlation"], 1, 1e-12);
  EXPECT_THAT(get_text_column(first_rows, "observed"),
              ElementsAre("fine", "watch", "watch", "fine", "shut"));
  EXPECT_THAT(read_text("o/report.html"),
              HasSubstr("3 rows with a non-detect of As that could be in more than one class"));
}

TEST_F(ClassificationTest, ReadsTextLabelsAndExcludesTheirSourceColumn) {
  headers.emplace_back("As class");
  run_study("--target 'As class' --models xgboost");
  EXPECT_EQ(read_analysis()["left_out"][0]["column"], "As (µg/L)");
  EXPECT_LT(get_test_score("auc"), 0.97);
  EXPECT_LT(get_test_score("flagged"), 0.5);
  EXPECT_THAT(run_successfully("predict o wells.csv"),
              testing::StartsWith("row,Longitude,Latitude,target,predicted,lower,upper,flags,"
                                  "probability:Safe,probability:Unsafe,priority\n"));

  for (Record& well : samples) well["verdict"] = well["As class"];
  headers.back() = "verdict";
  run_study("--target verdict --models xgboost");
  EXPECT_THAT(read_analysis()["cautions"].dump(),
              HasSubstr("may give the answer away: thresholds on it"));
}

TEST_F(ClassificationTest, ShapValuesSumToLogOddsAndPriorityFollowsProbability) {
  run_study("--target As --classes 10 --models random_forest");
  write_text("new.csv", format_csv(headers, simulate_wells(30, 2)));
  Records predictions = parse_csv(run_successfully("predict o new.csv"));
  for (const char* flag : {"", " --interactions"}) {
    std::vector<double> totals(30);
    for (const Record& line :
         filter_records(parse_csv(run_successfully(std::string("explain o new.csv") + flag)),
                        {{"class", "high"}})) {
      totals.at(std::stoi(line.at("row")) - 2) += std::stod(line.at("shap"));
    }
    EXPECT_THAT(
        map_to_vector(totals, [](double log_odds) { return 1 / (1 + std::exp(-log_odds)); }),
        Pointwise(DoubleNear(1e-9), get_numeric_column(predictions, "probability:high")));
  }
  std::ranges::sort(predictions, {},
                    [](const Record& record) { return std::stoi(record.at("priority")); });
  EXPECT_TRUE(
      std::ranges::is_sorted(get_numeric_column(predictions, "probability:high"), std::greater()));
  EXPECT_EQ(predictions.front().at("priority") + predictions.front().at("predicted") +
                predictions.back().at("predicted"),
            "1highlow");
}

TEST_F(ClassificationTest, IgnoresTestLabelsAndReproducesOnOneThread) {
  const std::string options =
      "--target As --classes 5,10 --split random:0.7 --sensitivity 0.8 --select "
      "rfe,mutual_information,f_statistic --keep 2 "
      "--models catboost,gbm --set catboost.iterations=30 --set gbm.n_estimators=10,30";
  run_study(options);
  run_successfully("study o/study.toml --threads 1 --out again");
  EXPECT_EQ(get_checksums("o"), get_checksums("again"));
  const auto read_decisions = [&] {
    return get_text_column(read_csv("o/predictions.csv"), "predicted");
  };
  const auto read_probabilities = [&] {
    return get_text_column(read_csv("o/predictions.csv"), "probability:high");
  };
  const auto before = std::pair(read_decisions(), read_probabilities());
  for (const double row :
       get_numeric_column(filter_records(read_csv("o/predictions.csv"), {{"part", "test"}}), "row"))
    samples[row - 2]["As (µg/L)"] = "99";
  run_study(options);
  EXPECT_TRUE(before == std::pair(read_decisions(), read_probabilities()));
}

TEST_F(ClassificationTest, GivesFiniteScoresForTinyAndEmptyClasses) {
  samples[3]["As (µg/L)"] = samples[200]["As (µg/L)"] = "5000";
  run_study("--target As --classes 10,2000,3000 --set catboost.iterations=50");
  const Records losses = filter_records(read_csv("o/metrics.csv"), {{"metric", "log_loss"}});
  EXPECT_THAT(losses, SizeIs(36));
  EXPECT_THAT(get_numeric_column(losses, "value"), Each(testing::Lt(1.5)));
  EXPECT_THAT(read_analysis()["cautions"].dump(),
              HasSubstr("Too few training rows are above 3000"));
}

TEST_F(ClassificationTest, RejectsInvalidClassOptions) {
  run_study("--target As --classes 10 --models linear");
  expect_input_error("study wells.csv --target As --classes 10,5", {"above the last"});
  expect_input_error("study wells.csv --target As --classes 9000",
                     {"Every training row of As is in the class low"});
  expect_input_error("study wells.csv --target As --classes 5,10 --class-names a,b", {"3 classes"});
  expect_input_error("study wells.csv --target As --classes 5,10 --concern hihg",
                     {"no class \"hihg\""});
  expect_input_error("study wells.csv --target As --sensitivity 0.9", {"Add --classes"});
  expect_input_error("study wells.csv --target As --classes 10 --sensitivity 0.9 --cv 0",
                     {"needs folds"});
}

}  // namespace
}  // namespace thalweg
