#include <cmath>

#include "program.hpp"

namespace thalweg {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Two of four parameters fail, in three of fifteen tests, by 0.25, 1 and 3. So F1 is 50, F2 is 20,
// F3 is 100 × 4.25 / 19.25 = 22.078, and the index is 100 − 58.2017 / 1.732.
constexpr double expected_ccme = 66.396;
constexpr const char* index_samples_csv = R"(date,DO (mg/L),pH,TP (mg/L),Pb (mg/L)
2020-01-15,8,7,0.02,0.001
2020-04-15,4,7.5,0.1,0.002
2020-07-15,6,8,0.2,0.004
2020-10-15,5,9,<0.01,
)";
constexpr const char* limits_csv = R"(parameter,lower,upper,unit
DO,5,,mg/L
pH,6.5,9,
TP,,0.05,mg/L
Pb,,4,ug/L
)";

class IndexTest : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write_text("river.csv", index_samples_csv);
    write_text("limits.csv", limits_csv);
  }

  Records run_ccme(const std::string& options = "") const {
    return parse_csv(
        run_successfully("index river.csv --index ccme --limits limits.csv " + options));
  }
};

TEST_F(IndexTest, CcmeMatchesHandComputedExample) {
  const Records lines = run_ccme();
  ASSERT_EQ(lines.size(), 1);
  EXPECT_NEAR(get_numeric_column(lines, "ccme")[0], expected_ccme, 1e-3);
  EXPECT_NEAR(get_numeric_column(lines, "F3")[0], 22.078, 1e-3);
  const Record expected{{"period", "2020"},
                        {"samples", "4"},
                        {"class", "Fair"},
                        {"F1", "50"},
                        {"F2", "20"},
                        {"costliest", "TP"},
                        {"failed", "DO (1 of 4); TP (2 of 4)"},
                        {"flags", ""}};
  EXPECT_THAT(lines[0], testing::IsSupersetOf(expected));
}

TEST_F(IndexTest, ParsesCommonLimitTableLayouts) {
  for (const char* text :
       {"Parameter,Limit\nDissolved oxygen,>5\npH,6.5-9\nTotal phosphorus,0.05\nLead,4 µg/L\n",
        "Variable,Guideline,Units\nDO,≥ 5,mg/L\npH,6.5 to 9,\nTP,≤50,µg/L\nPb,<0.004,mg/L\n",
        "Title\n\nName,Low,High,Range\nDO,5 mg/L,none\npH,,,6.5–9\nTP,NA,0.05\nPb,,4e-3\n",
        "parameter,value,direction\nDO,5,min\npH,9,max\npH,6.5,min\nTP,0.05,max\nPb,0.004,<=\n",
        "parameter;min;max\nDO (mg/L);5;-\npH;6,5;9\nTP (mg/L);-;0,05\nPb (ug/L);-;4\n"}) {
    write_text("limits.csv", text);
    EXPECT_NEAR(get_numeric_column(run_ccme(), "ccme").at(0), expected_ccme, 1e-3) << text;
  }
}

TEST_F(IndexTest, ReadsLimitUnitFromHeader) {
  write_text("limits.csv", "Parameter,Limit (ug/L)\nTP,50\nPb,3\nDO,n/a\n");
  EXPECT_THAT(run_program("index river.csv --index ccme --limits limits.csv").stderr_text,
              HasSubstr("no part of ccme: DO."));
  EXPECT_EQ(run_ccme().at(0).at("failed"), "TP (2 of 4); Pb (1 of 3)");
}

TEST_F(IndexTest, ReadsLimitsFromLongFormatColumns) {
  write_text("long.csv", R"(date,parameter,value,LOWERLIMIT,upper limit,unit
2020-01-15,DO,8,5,,mg/L
2020-01-15,TP,0.02,,0.05,mg/L
2020-04-15,DO,6,5,,mg/L
2020-04-15,TP,0.1,,0.05,mg/L
2020-07-15,DO,7,5,,mg/L
2020-07-15,TP,0.03,,0.05,mg/L
)");
  const Records lines = parse_csv(run_successfully("index long.csv --index ccme"));
  EXPECT_NEAR(get_numeric_column(lines, "ccme").at(0),
              100 - std::hypot(50, 100 / 6.0, 100 / 7.0) / 1.732, 1e-5);
  EXPECT_EQ(lines[0].at("flags"), "fewer than 4 parameters; fewer than 4 samples");
}

TEST_F(IndexTest, ReportsMissingParameterAndReweightsOnRequest) {
  const Record last = run_ccme("--period quarter").at(3);
  EXPECT_THAT(
      last, testing::IsSupersetOf(Record{{"period", "2020-Q4"}, {"ccme", ""}, {"missing", "Pb"}}));
  EXPECT_EQ(run_ccme("--period quarter --reweight").at(3).at("ccme"), "100");
  write_text("limits.csv", std::string(limits_csv) + "Zinc,,0.03,mg/L\n");
  expect_input_error("index river.csv --index ccme --limits limits.csv", {"Zinc", "--reweight"});
  EXPECT_NEAR(get_numeric_column(run_ccme("--reweight"), "ccme").at(0), expected_ccme, 1e-3);
}

TEST_F(IndexTest, NonDetectWithHighLimitIsNotAFailure) {
  write_text("river.csv", "DO (mg/L),pH,TP (mg/L),Pb (mg/L)\n8,7,<0.2,0.001\n");
  const Record line = run_ccme().at(0);
  EXPECT_EQ(line.at("ccme"), "100");
  EXPECT_THAT(line.at("flags"), HasSubstr("TP too coarse"));
}

TEST_F(IndexTest, IqaIsWeightedProductOfSubindices) {
  write_text(
      "one.csv",
      "station,DO saturation (%),Faecal coliforms (CFU/100mL),pH,BOD5 (mg/L),TP (mg/L),TN (mg/L),"
      "Turbidity (NTU),Total solids (mg/L)\nA,150,1000000,8.25,<80,5,200,200,600\n"
      "A,150,1,8.25,40,5,200,200,600\nB,150,1,,40,5,200,200,600\n");
  const Records lines = parse_csv(run_successfully("index one.csv --index iqa"));
  const double clean_iqa = std::pow(50, 0.17) * std::pow(100, 0.15) * std::pow(84, 0.12) *
                           std::pow(2 * 94 * 5 * 1, 0.10) * std::pow(5 * 32, 0.08);
  EXPECT_NEAR(std::stod(lines.at(0).at("iqa")), clean_iqa * std::pow(0.03, 0.15), 1e-5);
  EXPECT_NEAR(std::stod(lines.at(1).at("iqa")), clean_iqa, 1e-5);
  EXPECT_THAT(get_text_column(lines, "class"), ElementsAre("Very poor", "Poor", ""));
  EXPECT_THAT(get_text_column(lines, "costliest"), ElementsAre("FC", "TN", ""));
  EXPECT_THAT(get_text_column(lines, "missing"), ElementsAre("", "", "pH"));
}

TEST_F(IndexTest, SumsNitrogenSpeciesWhenTotalIsMissing) {
  write_text(
      "forms.csv",
      "pH,TN (mg/L),TKN (mg/L),NO3-N (mg/L),NO2-N (mg/L)\n7,2,5,5,1\n7,,1,0.8,0.2\n7,,1,1,\n");
  const Records lines = parse_csv(run_successfully("index forms.csv --index iqa --reweight"));
  EXPECT_THAT(get_numeric_column(lines, "q:TN"),
              testing::Each(testing::DoubleNear(100 - 8.169 * 2 + 0.3059 * 4, 1e-5)));
}

TEST_F(IndexTest, WritesReportAndOverwritesOnlyItsOwnOutputs) {
  const std::string command = "index river.csv --index ccme --limits limits.csv";
  EXPECT_EQ(run_successfully(command + " --out out"), "");
  EXPECT_EQ(read_text("out/index.csv"), run_successfully(command));
  EXPECT_THAT(read_text("out/report.html"), HasSubstr("The index is 66.4 (Fair)."));
  run_successfully(command + " --out out --period quarter");
  EXPECT_THAT(read_text("out/report.html"), HasSubstr("data-figure=\"index_history"));
  expect_input_error("index out/index.csv --index iqa --out out", {"is an input"});
  write_text("out/report.html", "Mine");
  expect_input_error(command + " --out out", {"would be lost"});
  EXPECT_EQ(read_text("out/report.html"), "Mine");
}

TEST_F(IndexTest, IgnoresColumnsThatOnlyContainAParameterName) {
  const std::string header = "DO (mg/L),Tw (°C),pH,BOD (mg/L),NO3-N (mg/L)", row = "9,15,7.5,1,0.5";
  const std::string command = "index river.csv --index geometric5";
  write_text("river.csv", header + ",PO4-P (mg/L)\n" + row + ",0.02\n");
  const double expected =
      get_numeric_column(parse_csv(run_successfully(command)), "geometric5").at(0);
  write_text("river.csv", header + ",PO4-P (mg/L),Calcite saturation index,Min DO (%)\n" + row +
                              ",0.02,0.2,9\n");
  EXPECT_EQ(get_numeric_column(parse_csv(run_successfully(command)), "geometric5").at(0), expected);
  write_text("river.csv", header + ",Triphenyl phosphate (mg/L as P)\n" + row + ",0.02\n");
  expect_input_error(command, {"PO4", "--use"});
  const Records named = parse_csv(run_successfully(command + " --use 'PO4=Triphenyl phosphate'"));
  EXPECT_EQ(get_numeric_column(named, "geometric5").at(0), expected);
}

TEST_F(IndexTest, DoesNotApplyALimitToAnotherMedium) {
  write_text("river.csv", "date,\"Temperature, soil (°C)\"\n2020-01-15,30\n");
  write_text("limits.csv", "parameter,upper\nTemperature,25\n");
  expect_input_error("index river.csv --index ccme --limits limits.csv",
                     {"no column", "Temperature"});
}

TEST_F(IndexTest, RejectsInvalidOptionsAndLimits) {
  const std::string command = "index river.csv --index ccme --limits limits.csv";
  expect_input_error("index river.csv", {"--index", "geometric5"});
  expect_input_error("index river.csv --index ccme", {"--limits"});
  expect_input_error("index river.csv --index iqa", {"BOD", "--reweight"});
  expect_input_error(command + " -o limits.csv", {"is an input"});
  write_text("limits.csv", "parameter,limit\nTP,0.05\nDO,5\n");
  expect_input_error(command, {"limits.csv, row 3", "least or a most"});
  write_text("limits.csv", "parameter,WHO limit,EU limit\nTP,0.05,0.1\n");
  expect_input_error(command, {"WHO limit", "EU limit"});
  write_text("limits.csv", "parameter,limit\nTP,0.05\nTP,0.1\n");
  expect_input_error(command, {"two limits"});
  write_text("limits.csv", "parameter,lower,upper\nTP,,0.05\npH,9,6.5\n");
  expect_input_error(command, {"row 3", "not a limit"});
}

}  // namespace
}  // namespace thalweg
