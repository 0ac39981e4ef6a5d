#include "simulation.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;
using testing::Not;

Records simulate_clean_river(std::size_t first_week, int seed) {
  return simulate_records(200, seed, [&](std::size_t row, Random& random) {
    const double carbon = std::exp(1 + random.normal() / 3),
                 solids = std::exp(2 + random.normal() / 2);
    return Record{{"date", format_week(first_week + row)},
                  {"TOC", format_value(carbon)},
                  {"SS", format_value(solids)},
                  {"COD", format_value(1 + 2 * carbon + solids / 5 + random.normal() / 3)}};
  });
}

class GrossErrorTest : public SimulatedStudyTest {
 protected:
  Records scale_cells(std::size_t row, const std::vector<std::string>& headers,
                      double factor) const {
    Records changed = training_rows;
    for (const std::string& header : headers)
      changed[row][header] = format_value(factor * std::stod(training_rows[row].at(header)));
    return changed;
  }

  const Records training_rows = simulate_clean_river(0, 1),
                later_rows = simulate_clean_river(200, 2);
};

TEST_F(GrossErrorTest, ReportsCellAndExcludesItFromSavedModel) {
  run_study(training_rows, "--models blend");
  const double clean_rmse = score_predictions(predict(later_rows), later_rows).rmse;
  for (const auto& [row, header, factor] : {std::tuple(50, "COD", 100.0),
                                            {50, "TOC", 100.0},
                                            {180, "COD", 100.0},
                                            {120, "COD", 0.01}}) {
    const std::string cell = fmt::format("row {}, column \"{}\"", row + 2, header);
    EXPECT_THAT(run_study(scale_cells(row, {header}, factor), "--models blend"), HasSubstr(cell));
    EXPECT_THAT(run_successfully("inspect data.csv"), HasSubstr(cell));
    EXPECT_LT(score_predictions(predict(later_rows), later_rows).rmse, 1.1 * clean_rmse) << cell;
    EXPECT_EQ(get_predictions("test").size(), 60);
  }
}

TEST_F(GrossErrorTest, IncludesGrossErrorInTestScore) {
  run_study(scale_cells(180, {"COD"}, 100), "--models linear");
  EXPECT_GT(get_test_score("linear", "rmse"), 50);
}

TEST_F(GrossErrorTest, KeepsGrossErrorOnRequest) {
  run_study(scale_cells(50, {"COD"}, 100), "--models linear --gross-errors keep");
  EXPECT_EQ(get_predictions("train").size(), 140);
}

TEST_F(GrossErrorTest, DoesNotFlagFloodEvent) {
  run_study(scale_cells(50, {"COD", "SS"}, 40), "--models linear");
  EXPECT_EQ(get_predictions("train").size(), 140);
  EXPECT_THAT(read_text("o/result.json"), Not(HasSubstr("gross_error")));
  EXPECT_THAT(run_successfully("inspect data.csv"), Not(HasSubstr("row 52")));
}

}  // namespace
}  // namespace thalweg
