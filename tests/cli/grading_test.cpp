#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "program.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

class GradingTest : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write_text("river.csv", format_csv(river_headers, simulate_river(120)));
  }

  void run_study(const std::string& options) {
    run_successfully("study river.csv --target COD --inputs SS --models linear --out out " +
                     options);
    const Records test_rows =
        filter_records(read_csv("out/predictions.csv"), {{"model", "linear"}, {"part", "test"}});
    observed = get_numeric_column(test_rows, "observed");
    predicted = get_numeric_column(test_rows, "predicted");
  }

  double get_test_score(const std::string& metric) const {
    const Record key{{"chosen", "1"}, {"part", "test"}, {"station", ""}, {"metric", metric}};
    return get_numeric_column(filter_records(read_csv("out/metrics.csv"), key), "value").at(0);
  }

  // Returns the median observation of the test partition.
  double get_median_observation() {
    run_study("");
    std::ranges::sort(observed);
    return observed.at(observed.size() / 2);
  }

  std::vector<double> observed, predicted;
};

TEST_F(GradingTest, ConfusionMatrixMatchesPredictions) {
  const double threshold = get_median_observation();
  run_study(fmt::format("--grades {} --class-names clean,foul", threshold));
  std::array<std::array<int, 2>, 2> counts{};
  for (std::size_t i = 0; i < observed.size(); ++i)
    ++counts.at(observed[i] > threshold).at(predicted[i] > threshold);
  EXPECT_DOUBLE_EQ(get_test_score("sensitivity:foul"),
                   1.0 * counts[1][1] / (counts[1][0] + counts[1][1]));
  const std::string expected_json = fmt::format(R"("counts":[[{},{}],[{},{}]])", counts[0][0],
                                                counts[0][1], counts[1][0], counts[1][1]);
  EXPECT_NE(read_text("out/report.html").find(expected_json), std::string::npos);
  EXPECT_THAT(read_text("out/result.json"), HasSubstr(R"("names":["clean","foul"])"));
}

TEST_F(GradingTest, AccuracyRatioMatchesPairCountForUpperAndLowerLimits) {
  const double limit = get_median_observation() + 1e-6;
  double net_concordant_count = 0, pair_count = 0;
  run_study(fmt::format("--limit {}", limit));
  for (std::size_t i = 0; i < observed.size(); ++i) {
    for (std::size_t j = 0; j < observed.size(); ++j) {
      if (observed[i] < limit || observed[j] > limit) continue;
      ++pair_count;
      net_concordant_count += (predicted[i] > predicted[j]) - (predicted[i] < predicted[j]);
    }
  }
  EXPECT_GT(net_concordant_count, 0);
  EXPECT_NEAR(get_test_score("accuracy_ratio"), net_concordant_count / pair_count, 1e-12);
  run_study(fmt::format("--limit {}..", limit));
  EXPECT_NEAR(get_test_score("accuracy_ratio"), net_concordant_count / pair_count, 1e-12);
}

TEST_F(GradingTest, DetectsEnrichmentAmongLowPredictions) {
  const std::string condition = "SS<7.5";
  run_study("--enrich '" + condition + "'");
  EXPECT_EQ(get_test_score("enrichment:" + condition), -1);
  EXPECT_LT(get_test_score("enrichment_p:" + condition), 0.001);
}

TEST_F(GradingTest, RejectsInvalidGradingOptions) {
  const std::string command = "study river.csv --target COD ";
  expect_input_error(command + "--grades 9,5", {"--grades", "above the last"});
  expect_input_error(command + "--classes 9 --limit 5", {"not classes"});
  expect_input_error(command + "--limit 9..5", {"not a limit"});
  expect_input_error(command + "--enrich 'depth>2'", {"depth"});
}

}  // namespace
}  // namespace thalweg
