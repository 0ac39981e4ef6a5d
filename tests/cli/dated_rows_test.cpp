#include "simulation.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

// COD is 12 higher, and 6 times as noisy, in the first 150 weeks than in the later ones.
Records simulate_cleaned_river(const std::string& station, int seed) {
  return simulate_records(400, seed, [&](std::size_t row, Random& random) {
    const double carbon = std::exp(1.2 + random.normal() / 3), is_early = row < 150;
    return Record{{"date", format_week(row)},
                  {"station", station},
                  {"TOC", format_value(carbon)},
                  {"pH", format_value(7.3 + random.normal() / 4)},
                  {"COD", format_value(2 + 2 * carbon + 12 * is_early +
                                       (0.3 + 1.5 * is_early) * random.normal())}};
  });
}

class DatedRowsTest : public SimulatedStudyTest {
 protected:
  DatedRowsTest() {
    for (std::size_t row = 40; row < 100; ++row) with_missing_targets[row]["COD"] = "";
  }

  const Records time_series = simulate_cleaned_river("Weir", 1);
  const Records missing_target_rows{time_series.begin() + 40, time_series.begin() + 100},
      recent_rows{time_series.begin() + 340, time_series.end()};
  Records with_missing_targets = time_series;
};

TEST_F(DatedRowsTest, PredictsForEachRowsDate) {
  run_study(with_missing_targets, "--models blend");
  const PredictionScores scores =
      score_predictions(predict(missing_target_rows), missing_target_rows);
  EXPECT_NEAR(scores.bias, 0, 2);
  EXPECT_GT(scores.coverage, 0.85);
  EXPECT_LT(score_predictions(predict(recent_rows), recent_rows).rmse, 1);
  EXPECT_THAT(read_text("o/result.json"), HasSubstr("period_error"));
  // An undated row is taken as a new one.
  EXPECT_NEAR(
      score_predictions(predict(blank_column(missing_target_rows, "date")), missing_target_rows)
          .bias,
      -12, 2);
}

TEST_F(DatedRowsTest, IntervalWidthDependsOnPeriod) {
  Records noisy_start = time_series;
  for (std::size_t row = 0; row < 150; ++row)
    noisy_start[row]["COD"] = format_value(std::stod(time_series[row].at("COD")) - 12);
  const Records early_rows(noisy_start.begin(), noisy_start.begin() + 130);
  run_study(noisy_start, "--models linear");
  EXPECT_GT(score_predictions(predict(early_rows), early_rows).coverage, 0.8);
  EXPECT_LT(score_predictions(predict(blank_column(early_rows, "date")), early_rows).coverage, 0.7);
}

TEST_F(DatedRowsTest, IntervalKeepsCoverageAfterLevelShift) {
  run_study(with_missing_targets, "--models linear");
  EXPECT_GT(score_predictions(predict(missing_target_rows), missing_target_rows).coverage, 0.85);
}

TEST_F(DatedRowsTest, WatchMatchesPredict) {
  run_study(with_missing_targets, "--models blend");
  const Records predictions = predict(blank_column(missing_target_rows, "COD"));
  EXPECT_EQ(get_text_column(parse_csv(run_successfully("watch o <new.csv")), "predicted"),
            get_text_column(predictions, "predicted"));
}

TEST_F(DatedRowsTest, ExternalTestSetIsPredictedForEachRowsDate) {
  Records both_stations = time_series;
  both_stations.append_range(simulate_cleaned_river("Ford", 2));
  run_study(both_stations, "--models blend --validate-where station=Ford");
  const Record key{
      {"model", "blend"}, {"part", "station=Ford"}, {"station", ""}, {"metric", "mae"}};
  EXPECT_LT(get_numeric_column(filter_records(read_csv("o/metrics.csv"), key), "value").at(0), 2);
}

TEST_F(DatedRowsTest, RejectsAmbiguousOrInvalidDates) {
  run_study(time_series, "--models linear");
  write_text("ambiguous.csv", "date,TOC,pH\n03/04/2001,3,7\n");
  expect_input_error("predict o ambiguous.csv", {"--date-order"});
  run_successfully("predict o ambiguous.csv --date-order dmy");
  write_text("unreadable.csv", "date,TOC,pH\n2001-04-03,3,7\n2001-04-04,3,7\n2001-04-99,3,7\n");
  expect_input_error("predict o unreadable.csv", {"row 4", "2001-04-99"});
}

TEST_F(DatedRowsTest, UsesTheStudysTimeColumn) {
  Records renamed = with_missing_targets;
  for (Record& sample : renamed) sample["visit"] = std::exchange(sample["date"], "2030-01-01");
  run_study(renamed, "--models blend --time visit");
  const Records rows(renamed.begin() + 40, renamed.begin() + 100);
  EXPECT_NEAR(score_predictions(predict(rows), missing_target_rows).bias, 0, 2);
}

TEST_F(DatedRowsTest, FlagsUnseenStation) {
  run_study(time_series, "--models linear");
  Records rows(3, time_series[200]);
  rows[0]["station"] = "WEIR.";
  rows[1]["station"] = "";
  rows[2]["station"] = "Ford";
  EXPECT_THAT(get_text_column(predict(rows), "flags"),
              testing::ElementsAre("", "", "station not seen in training"));
}

}  // namespace
}  // namespace thalweg
