// Tests the work that a study skips on a large table, and that the report discloses it.
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/random.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Json = nlohmann::json;

// Returns a CSV table in which Y is 50 plus `signal` times the sum of the last two inputs, plus
// noise with an SD of 1.
std::string simulate_linear_table(int row_count, int input_count, double signal = 3) {
  Random random(1);
  std::string text;
  for (int input = 0; input < input_count; ++input) text += fmt::format("x{},", input);
  text += "Y\n";
  for (int row = 0; row < row_count; ++row) {
    double target = 50 + random.normal();
    for (int input = 0; input < input_count; ++input) {
      const double value = std::round(random.normal() * 10) / 10;
      if (input >= input_count - 2) target += signal * value;
      text += fmt::format("{},", value);
    }
    text += fmt::format("{:.3f}\n", target);
  }
  return text;
}

class LargeTableTest : public ProgramTest {
 protected:
  Json run_study(const std::string& options) const {
    run_successfully("study large.csv --target Y --out out " + options);
    return Json::parse(read_text("out/result.json"))["analyses"][0];
  }

  static Json find_trial(const Json& analysis, const std::string& model) {
    for (const Json& trial : analysis["trials"]) {
      if (trial["model"] == model) return trial;
    }
    return {};
  }

  std::size_t count_occurrences(const std::string& name, const std::string& substring) const {
    const std::string text = read_text(name);
    std::size_t count = 0;
    for (std::size_t position = text.find(substring); position != std::string::npos;
         position = text.find(substring, position + 1))
      ++count;
    return count;
  }
};

TEST_F(LargeTableTest, SkipsNothingForSmallTable) {
  write_text("large.csv", simulate_linear_table(100, 3));
  EXPECT_TRUE(run_study("")["economies"].empty());
  EXPECT_THAT(read_text("out/report.html"), Not(HasSubstr("the table’s size")));
}

TEST_F(LargeTableTest, SkipsAndReportsSlowLearnersUnlessRequested) {
  write_text("large.csv", simulate_linear_table(12'000, 20));
  const std::string models = "--models ngboost,lightgbm --set ngboost.n_estimators=5 --cv 2";
  EXPECT_TRUE(find_trial(run_study(models + " --skip-slow yes"), "ngboost").is_null());
  const std::string message = "Learners that are slow at this size were not tried: NGBoost.";
  EXPECT_THAT(read_text("out/report.html"),
              AllOf(HasSubstr("<li>" + message), HasSubstr("some work was left out. " + message)));
  const Json requested = run_study(models);
  EXPECT_FALSE(find_trial(requested, "ngboost").is_null());
  EXPECT_TRUE(requested["economies"].empty());
  expect_input_error("study large.csv --target Y --models ngboost --skip-slow yes --out out",
                     {"NGBoost", "--skip-slow no"});
}

TEST_F(LargeTableTest, SubsampledFoldsKeepCoverageAndAreReproducible) {
  write_text("large.csv", simulate_linear_table(30'000, 3));
  const Json analysis = run_study("--models linear --skip-slow yes --threads 2");
  EXPECT_THAT(analysis["economies"].get<std::vector<std::string>>(),
              ElementsAre(HasSubstr("at most 10000 of its samples")));
  const Json scores = find_trial(analysis, "linear")["scores"]["test"];
  EXPECT_NEAR(scores["rmse"], 1, 0.03);
  EXPECT_NEAR(scores["coverage"], 0.9, 0.015);
  run_successfully("study out/study.toml --threads 1 --out again");
  for (const char* name : {"metrics.csv", "predictions.csv", "model.thalweg"})
    EXPECT_EQ(get_checksums("out").at(name), get_checksums("again").at(name)) << name;
}

TEST_F(LargeTableTest, SubsampledLearnerIsScoredOnAllTestRows) {
  write_text("large.csv", simulate_linear_table(15'000, 20));
  const Json analysis = run_study(
      "--classes 43,45,47,48,49,50,51,52,53,55,57 --models catboost --set catboost.iterations=10 "
      "--set catboost.depth=4 --cv 2 --skip-slow yes");
  EXPECT_THAT(read_text("out/report.html"), HasSubstr("CatBoost was fitted to 8000 samples"));
  EXPECT_GT(find_trial(analysis, "catboost")["scores"]["test"]["auc"], 0.8);
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",catboost,test,"), 4500);
}

TEST_F(LargeTableTest, PrefilterKeepsInformativeFeatures) {
  write_text("large.csv", simulate_linear_table(200, 320));
  const Json analysis = run_study("--models gbm --cv 2 --skip-slow yes");
  std::set<std::string> kept_inputs;
  for (const std::size_t input :
       find_trial(analysis, "gbm")["inputs"].get<std::vector<std::size_t>>())
    kept_inputs.insert(analysis["inputs"][input]["name"].get<std::string>());
  EXPECT_EQ(kept_inputs.size(), 100);
  EXPECT_TRUE(kept_inputs.contains("x318") && kept_inputs.contains("x319"));
  EXPECT_EQ(find_trial(analysis, "linear")["inputs"].size(), 320);
  EXPECT_THAT(read_text("out/report.html"), HasSubstr("100 for Gradient boosting"));
  EXPECT_EQ(parse_csv(run_successfully("predict out large.csv")).size(), 200);
}

// Selecting inputs on the validation rows would inflate the cross-validated AUC.
TEST_F(LargeTableTest, PrefilterFindsNoSkillInNoise) {
  write_text("large.csv", simulate_linear_table(120, 600, 0));
  const Json scores = find_trial(run_study("--classes 50 --models linear --cv 4 --skip-slow yes"),
                                 "linear")["scores"];
  EXPECT_LT(scores["cv"]["auc"], 0.7);
  EXPECT_GT(scores["train"]["auc"], 0.9);
}

TEST_F(LargeTableTest, TruncatesPredictionsExceptForBestModel) {
  write_text("large.csv", simulate_linear_table(70'000, 2));
  run_study("--models linear --cv 2");
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",linear,train,"), 49'000);
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",mean,train,"), 49'000);

  const std::string two_model_options =
      "--models linear,lightgbm --set lightgbm.n_estimators=2 --cv 2";
  const Json analysis = run_study(two_model_options);
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",linear,"), 49'000 + 49'000 + 21'000);
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",lightgbm,"), 20'000);
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",lightgbm,test,"), 20'000);
  EXPECT_EQ(find_trial(analysis, "lightgbm")["predictions"].size(), 1);
  EXPECT_THAT(read_text("out/report.html"), HasSubstr("--full-files lists them all"));

  const std::string scores = read_text("out/metrics.csv");
  run_study(two_model_options + " --full-files");
  EXPECT_EQ(count_occurrences("out/predictions.csv", ",lightgbm,"), 49'000 + 49'000 + 21'000);
  EXPECT_EQ(read_text("out/metrics.csv"), scores);
}

}  // namespace
}  // namespace thalweg
