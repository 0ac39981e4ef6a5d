#include "simulation.hpp"

namespace thalweg {
namespace {

using testing::Each;
using testing::HasSubstr;

// Returns a river whose pollution falls tenfold over 250 weeks, so that mean imputation is biased
// for new rows.
Records simulate_recovering_river(std::size_t first_week, std::size_t row_count, int seed) {
  return simulate_records(row_count, seed, [&](std::size_t row, Random& random) {
    const double week = first_week + row;
    const double load = std::exp(3.3 - 2.3 * std::min(week / 250, 1.0) + 0.3 * random.normal());
    const double carbon = load * std::exp(0.15 * random.normal());
    return Record{{"date", format_week(week)},
                  {"TOC", format_value(carbon)},
                  {"TKN", format_value(load / 2 * std::exp(0.15 * random.normal()))},
                  {"pH", format_value(7.3 + random.normal() / 4)},
                  {"COD", format_value(3 * carbon * std::exp(0.07 * random.normal()))}};
  });
}

class MissingInputTest : public SimulatedStudyTest,
                         public testing::WithParamInterface<std::string> {
 protected:
  const Records training_rows = simulate_recovering_river(0, 300, 1),
                later_rows = simulate_recovering_river(300, 300, 2);
};

// An interval is calibrated on about 60 rows, so one record's coverage varies by about 0.04.
TEST_P(MissingInputTest, MatchesAccuracyOfModelTrainedWithoutInput) {
  constexpr int record_count = 3;
  double coverage_sum = 0;
  for (int seed = 0; seed < record_count; ++seed) {
    const Records training = simulate_recovering_river(0, 300, 2 * seed + 1);
    run_study(training, "--ignore TOC --models " + GetParam());
    const double reduced_rmse = score_predictions(predict(later_rows), later_rows).rmse;
    run_study(training, "--models " + GetParam());
    const PredictionScores scores =
        score_predictions(predict(blank_column(later_rows, "TOC")), later_rows);
    EXPECT_LT(scores.rmse, 1.2 * reduced_rmse) << seed;
    coverage_sum += scores.coverage;
  }
  EXPECT_GT(coverage_sum / record_count, 0.85);
}

INSTANTIATE_TEST_SUITE_P(Learners, MissingInputTest, testing::Values("blend", "linear", "gbm"));

TEST_F(MissingInputTest, GivesCalibratedExceedanceProbability) {
  run_study(training_rows, "--models blend --limit 10");
  const std::vector<double> observed = get_numeric_column(later_rows, "COD"),
                            probabilities = get_numeric_column(
                                predict(blank_column(later_rows, "TOC")), "probability:breach");
  const double exceedance_count =
      std::ranges::count_if(observed, [](double cod) { return cod > 10; });
  EXPECT_NEAR(std::reduce(probabilities.begin(), probabilities.end()) / exceedance_count, 1, 0.25);
}

TEST_F(MissingInputTest, GivesCalibratedClassProbabilities) {
  const Records stationary_rows = blank_column(simulate_recovering_river(300, 500, 3), "TKN");
  const std::vector<double> observed = get_numeric_column(later_rows, "COD");
  const double high_fraction =
      std::ranges::count_if(observed, [](double cod) { return cod > 11; }) / 300.0;
  for (const std::string learner : {"linear", "gbm"}) {
    run_study(stationary_rows, "--classes 11 --models " + learner);
    const std::vector<double> probabilities =
        get_numeric_column(predict(blank_column(later_rows, "TOC")), "probability:high");
    EXPECT_NEAR(std::reduce(probabilities.begin(), probabilities.end()) / probabilities.size(),
                high_fraction, 0.1)
        << learner;
    const auto shap_values =
        get_numeric_column(filter_records(parse_csv(run_successfully("explain o new.csv")),
                                          {{"row", "2"}, {"class", "high"}}),
                           "shap");
    EXPECT_NEAR(1 / (1 + std::exp(-std::reduce(shap_values.begin(), shap_values.end()))),
                probabilities[0], 1e-9);
  }
}

TEST_F(MissingInputTest, MarginalizesMissingCategoryByFrequency) {
  const Records records = simulate_records(400, 4, [](std::size_t row, Random& random) {
    const bool is_bypass = random.uniform() < 0.08;
    const double carbon = 10 + 2 * random.normal();
    return Record{{"date", format_week(row)},
                  {"mode", is_bypass ? "bypass" : "normal"},
                  {"TOC", format_value(carbon)},
                  {"COD", format_value(3 * carbon + 40 * is_bypass + random.normal())}};
  });
  run_study(records, "--models linear");
  EXPECT_NEAR(score_predictions(predict(blank_column(records, "mode")), records).bias, 0, 2);
}

TEST_F(MissingInputTest, ImputesTestRows) {
  run_study(training_rows, "--models blend --ignore TOC");
  const double reduced_rmse = get_test_score("blend", "rmse");
  Records blanked = training_rows;
  for (std::size_t row = 210; row < blanked.size(); ++row) blanked[row]["TOC"] = "";
  run_study(blanked, "--models blend");
  EXPECT_LT(get_test_score("blend", "rmse"), 1.15 * reduced_rmse);
  EXPECT_GT(get_test_score("blend", "coverage"), 0.85);
}

TEST_F(MissingInputTest, ShapValuesSumToImputedPrediction) {
  run_study(training_rows, "--models blend");
  const Records rows = blank_column({training_rows[20], later_rows[0]}, "TOC");
  const std::vector<double> predicted = get_numeric_column(predict(rows), "predicted");
  const Records shap = parse_csv(run_successfully("explain o new.csv"));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto values =
        get_numeric_column(filter_records(shap, {{"row", std::to_string(i + 2)}}), "shap");
    EXPECT_NEAR(std::reduce(values.begin(), values.end()), predicted[i], 1e-9);
  }
}

TEST_F(MissingInputTest, SkipsRowWithNoUsableInput) {
  run_study(training_rows, "--models blend --limit 10");
  Records rows{training_rows[20], later_rows[0], later_rows[1]};
  for (const char* header : {"TOC", "TKN", "pH"}) rows[0][header] = rows[1][header] = "";
  Records predictions = predict(rows);
  EXPECT_NE(predictions.back().at("predicted"), "");
  predictions.pop_back();
  for (const char* header : {"predicted", "lower", "upper", "probability:breach"})
    EXPECT_THAT(get_text_column(predictions, header), Each(""));
  EXPECT_THAT(get_text_column(predictions, "flags"), Each(HasSubstr("no usable input")));
  EXPECT_THAT(get_text_column(parse_csv(run_successfully("explain o new.csv")), "row"), Each("4"));
}

}  // namespace
}  // namespace thalweg
