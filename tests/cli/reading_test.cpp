#include <nlohmann/json.hpp>

#include "program.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

class ReadingTest : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write_text("lab.csv",
               "Results\nDatum;pH;TP\n;;mg/l\n03/04/2021;7,1;<0,05\n05/04/2021;74;0,2\n");
  }
};

TEST_F(ReadingTest, InspectRequestsDateOrderForAmbiguousDates) {
  expect_input_error("inspect lab.csv", {"lab.csv, row 4", "--date-order"});
  EXPECT_THAT(run_successfully("inspect lab.csv --date-order dmy"),
              HasSubstr("2021-04-03 to 2021-04-05"));
}

TEST_F(ReadingTest, InspectWritesJsonForStandardInput) {
  const auto json =
      nlohmann::json::parse(run_successfully("inspect - --json --date-order mdy < lab.csv"));
  EXPECT_EQ(json["first_time"], "2021-03-04T00:00:00");
  EXPECT_EQ(json["columns"][2]["censored"], 1);
}

TEST_F(ReadingTest, TidyWritesTableAndReportsDroppedValues) {
  const RunResult result = run_program("tidy lab.csv --date-order dmy -o clean.csv");
  EXPECT_EQ(read_text("clean.csv"), "Datum,pH,TP (mg/l)\n2021-04-03,7.1,<0.05\n2021-04-05,,0.2\n");
  EXPECT_THAT(result.stderr_text, HasSubstr("74 (row 5)"));
}

TEST_F(ReadingTest, TidyNeverOverwritesInput) {
  expect_input_error("tidy lab.csv --date-order dmy -o lab.csv", {"is an input"});
}

}  // namespace
}  // namespace thalweg
