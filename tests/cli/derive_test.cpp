#include <fmt/core.h>

#include <cmath>

#include "base/random.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;
using testing::Not;

class DeriveTest : public ProgramTest {
 protected:
  // Returns a simulated CSV table whose last row has the phosphate value `last_phosphate`.
  static std::string simulate_table(const char* last_phosphate = "0.2") {
    Random random(1);
    std::string text =
        "date,Tw (°C),DO (mg/L),pH,BOD5 (mg/L),NO3-N (mg/L),PO4-P (mg/L),COD (mg/L)\n";
    for (int row = 0; row < 96; ++row) {
      const double load = std::exp(random.normal() / 2),
                   temperature = 15 + 9 * std::sin(row * 0.52);
      const std::string phosphate =
          row % 9 == 0 ? "ND" : fmt::format("{:.3f}", 0.1 * load + random.uniform() / 9);
      text += fmt::format(
          "{}-{:02}-15,{:.1f},{:.1f},{:.1f},{:.1f},{:.2f},{},{:.1f}\n", 2010 + row / 12,
          row % 12 + 1, temperature, 12 - temperature / 5 - load + random.uniform(),
          7 + random.uniform(), 2 * load + random.uniform(), 1 + random.uniform(),
          row == 95 ? last_phosphate : phosphate, 5 * load + temperature / 4 + random.normal());
    }
    return text;
  }

  void SetUp() override {
    ProgramTest::SetUp();
    write_text("river.csv", simulate_table());
  }

  std::vector<std::string> get_study_inputs(const std::string& options) const {
    run_successfully("study river.csv --models linear --out out " + options);
    const Records shap = read_csv("out/shap.csv");
    return get_text_column(filter_records(shap, {{"row", shap.at(0).at("row")}}), "input");
  }
};

TEST_F(DeriveTest, PredictsFromRawColumnsInAnyUnit) {
  run_successfully(
      "study river.csv --target COD --derive K1,oxygen_deficit,season --derive "
      "'load=BOD5*K1/NO3-N' "
      "--inputs K1,oxygen_deficit,season,load --models svr --out out");
  write_text("new.csv",
             "when,temperature (°F),DO (mg/L),BOD5 (ug/L),NO3-N (mg/L)\n2021-12-30,86,6,<4000,2\n");
  const Records lines = parse_csv(run_successfully("explain out new.csv"));
  const auto get_value = [&](const char* input) {
    return filter_records(lines, {{"input", input}}).at(0).at("value");
  };
  const double k1 = 0.3 * std::pow(1.047, 10);
  EXPECT_NEAR(std::stod(get_value("K1")), k1, 1e-9);
  EXPECT_NEAR(std::stod(get_value("oxygen_deficit")), 7.559 - 6, 1e-3);
  EXPECT_NEAR(std::stod(get_value("load")), 2 * k1 / 2, 1e-9);
  EXPECT_EQ(get_value("season"), "Dec-Feb");
  write_text("short.csv", "when,DO (mg/L),BOD5 (mg/L),NO3-N (mg/L)\n2021-12-30,6,4,2\n");
  expect_input_error("predict out short.csv", {"Tw (°C)"});
}

TEST_F(DeriveTest, ExcludesColumnsDerivedFromTarget) {
  const auto inputs =
      get_study_inputs("--target DO --derive oxygen_percent,oxygen_saturation --derive r=COD/DO");
  EXPECT_THAT(inputs, testing::Contains("oxygen_saturation"));
  EXPECT_THAT(inputs, Not(testing::Contains(testing::AnyOf("oxygen_percent", "r"))));
}

TEST_F(DeriveTest, ExcludesSlowestComponentOfIndexTarget) {
  const auto inputs = get_study_inputs("--target geometric5");
  EXPECT_THAT(inputs, testing::Contains("DO"));
  EXPECT_THAT(inputs, Not(testing::Contains("BOD5")));
}

TEST_F(DeriveTest, NonDetectSubstitutionIgnoresTestRows) {
  const auto get_train_predictions = [&](const char* last_phosphate) {
    write_text("river.csv", simulate_table(last_phosphate));
    run_successfully(
        "study river.csv --target geometric5 --derive 'p=ln(PO4-P)' --inputs p,DO --models linear "
        "--out out");
    return filter_records(read_csv("out/predictions.csv"), {{"part", "train"}});
  };
  EXPECT_EQ(get_train_predictions("0.2"), get_train_predictions("0.0001"));
}

TEST_F(DeriveTest, RejectsInvalidFormulas) {
  const std::string study = "study river.csv --target COD --derive ";
  expect_input_error(study + "'r=log(pH)'", {"ln or log10"});
  expect_input_error(study + "'r=pH/BOD7x'", {"BOD7x"});
  expect_input_error(study + "'r=(pH'", {"parentheses"});
  expect_input_error(study + "'r=pH*'", {"missing"});
  expect_input_error(study + "'r=pH=2'", {"\"=\""});
  expect_input_error(study + "'pH=2*DO'", {"already"});
  expect_input_error(study + "K2", {"K1"});
  expect_input_error(study + "iqa", {"FC", "turbidity", "--reweight"});
}

TEST_F(DeriveTest, SkipsSvrForClassesAndLargeTablesUnlessRequested) {
  expect_input_error("study river.csv --target COD --classes 9 --models svr", {"not classes"});
  write_text("large.csv", format_csv(river_headers, simulate_river(2001)));
  const std::string study =
      "study large.csv --target COD --split none --cv 2 --models svr,linear --out out";
  run_successfully(study + " --skip-slow yes");
  EXPECT_THAT(read_text("out/report.html"), HasSubstr("SVR was not tried"));
  EXPECT_THAT(read_text("out/metrics.csv"), Not(HasSubstr("svr")));
  run_successfully(study);
  EXPECT_THAT(read_text("out/metrics.csv"), HasSubstr("svr"));
}

}  // namespace
}  // namespace thalweg
