// End-to-end tests of the model summary on simulated tables.
#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ModelSummaryTest : public ProgramTest {
 protected:
  // Writes table.csv with `row_count` rows: a date, and the cells that `make_cells(row)` returns.
  // Each date has `station_count` consecutive rows.
  void write_table(const std::string& headers, int row_count,
                   const std::function<std::string(int)>& make_cells, int station_count = 1) {
    std::string text = "date," + headers + "\n";
    for (int row = 0; row < row_count; ++row) {
      const int month = row / station_count;
      text += fmt::format("{}-{:02}-15,{}\n", 1990 + month / 12, 1 + month % 12, make_cells(row));
    }
    write_text("table.csv", text);
  }

  // Returns what the study printed.
  std::string run_study(const std::string& options = "") {
    const RunResult result =
        run_program("study table.csv --target COD --models linear --out o " + options);
    EXPECT_EQ(result.exit_code, 0) << result.stderr_text;
    return result.stderr_text;
  }

  nlohmann::json read_analysis() const {
    return nlohmann::json::parse(read_text("o/result.json")).at("analyses").at(0);
  }

  Random random{11};
};

TEST_F(ModelSummaryTest, ReportsExternalTestFailureFirst) {
  write_table(
      "river,TOC (mg/L),COD (mg/L)", 360,
      [&](int row) {
        const double toc = 10 + 2 * random.normal(), slope = row % 3 == 2 ? -3 : 3;
        return fmt::format("{},{:.2f},{:.2f}", "ABC"[row % 3], toc,
                           40 + slope * (toc - 10) + random.normal());
      },
      3);
  EXPECT_THAT(run_study("--where river=A --validate-where river=C"),
              AllOf(StartsWith("The model fails on “river=C”"),
                    HasSubstr("“river=A” were studied: 120 of the 360 rows")));
  EXPECT_THAT(
      run_study("--where river=A --validate-where river=B"),
      AllOf(StartsWith("The model estimates COD"), HasSubstr("Skill is shown on “river=B”")));
}

TEST_F(ModelSummaryTest, DoesNotCountBetweenStationVarianceAsSkill) {
  write_table(
      "station,TOC (mg/L),COD (mg/L)", 600,
      [&](int row) {
        const double level = 10 + 10 * (row % 10);
        return fmt::format("S{},{:.2f},{:.2f}", row % 10, level + random.normal(),
                           level + 2 * random.normal());
      },
      10);
  EXPECT_THAT(run_study(), HasSubstr("station by station"));
  const nlohmann::json analysis = read_analysis();
  EXPECT_GT(analysis["trials"][0]["scores"]["test"]["nse"], 0.9);
  EXPECT_LT(analysis["verdict"]["fit"], 0.1);
  EXPECT_NE(analysis["verdict"]["skill_status"], "shown");
}

TEST_F(ModelSummaryTest, IsRobustToOneNoisyStation) {
  write_table(
      "station,TOC (mg/L),COD (mg/L)", 600,
      [&](int row) {
        const double toc = 10 + 2 * random.normal();
        // The test period, from month 42, has large errors at S0 that no input explains.
        const double noise = (row % 10 == 0 && row >= 420 ? 100 : 0.5) * random.normal();
        return fmt::format("S{},{:.2f},{:.2f}", row % 10, toc, 400 + 2 * toc + noise);
      },
      10);
  run_study();
  const nlohmann::json analysis = read_analysis();
  EXPECT_LT(analysis["trials"][0]["scores"]["test"]["nse"], 0.2);
  EXPECT_TRUE(analysis["verdict"]["is_reliable"]);
  EXPECT_GE(analysis["verdict"]["stations"]["better_count"], 9);
}

TEST_F(ModelSummaryTest, IdentifiesRowThatDominatesSquaredError) {
  write_table("TOC (mg/L),COD (mg/L)", 120, [&](int row) {
    const double toc = 10 + 2 * random.normal();
    return fmt::format("{:.2f},{:.2f}", toc, 3 * toc + (row == 100 ? 25 : 0) + random.normal());
  });
  EXPECT_THAT(run_study(), HasSubstr("squared error on the test samples: row 102 (1998-05-15)"));
}

TEST_F(ModelSummaryTest, ReportsDroppedInputWithOptionThatRestoresIt) {
  for (const bool is_recent : {true, false}) {
    write_table("SS (mg/L),pH,TOC (mg/L),COD (mg/L)", 400, [&](int row) {
      const double toc = 10 + 2 * random.normal();
      const bool is_measured = is_recent ? row >= 300 : row % 12 == 0;
      const auto format_sparse = [&](double value) {
        return is_measured ? fmt::format("{:.2f}", value) : "";
      };
      return fmt::format("{:.2f},{},{},{:.2f}", 20 + random.normal(),
                         format_sparse(7 + random.uniform()), format_sparse(toc),
                         3 * toc + random.normal());
    });
    const std::string option =
        fmt::format("--where \"{}\"", is_recent ? "date>=2015-01-15" : "TOC>=0");
    EXPECT_THAT(run_study(), AllOf(HasSubstr("TOC (mg/L) follows COD closely"), HasSubstr(option),
                                   Not(HasSubstr("pH follows"))));
    EXPECT_THAT(run_study("--ignore TOC"), Not(HasSubstr("follows COD")));
    run_study(option);
    EXPECT_TRUE(read_analysis()["verdict"]["is_reliable"]);
  }
}

TEST_F(ModelSummaryTest, ReportsInputDroppedAsLeakage) {
  write_table("SS (mg/L),X,COD (mg/L)", 120, [&](int) {
    const double cod = std::round(300 + 50 * random.normal());
    return fmt::format("{:.2f},{},{}", 20 + random.normal(), 2 * cod + 1, cod);
  });
  EXPECT_THAT(run_study(), AllOf(HasSubstr("X follows COD closely"), HasSubstr("--inputs")));
}

}  // namespace
}  // namespace thalweg
