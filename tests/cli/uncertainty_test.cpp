#include <fmt/core.h>

#include <cmath>

#include "base/random.hpp"
#include "program.hpp"

namespace thalweg {
namespace {

using UncertaintyTest = ProgramTest;

// 40% of the simulated zinc values are below the detection limit of 0.7.
TEST_F(UncertaintyTest, CensoredFitIsMoreAccurateThanSubstitution) {
  Random random(1);
  std::string text = "x1,x2,Zn\n";
  std::vector<double> truth{0, 0};
  for (int row = 0; row < 1500; ++row) {
    const double a = random.normal(), b = random.normal();
    const double zinc = truth.emplace_back(std::exp(1.2 * a + 0.7 * b + 0.3 * random.normal()));
    text += fmt::format("{},{},{}\n", a, b, zinc < 0.7 ? "<0.7" : fmt::format("{}", zinc));
  }
  write_text("wells.csv", text);
  const auto compute_squared_errors = [&](const std::string& method) {
    run_successfully(
        "study wells.csv --target Zn --transform log --cv 2 --models "
        "linear,blend,lightgbm,catboost "
        "--set catboost.iterations=150 --out out --non-detects " +
        method);
    std::map<std::string, double> squared_errors;
    for (const Record& line : filter_records(read_csv("out/predictions.csv"), {{"part", "test"}})) {
      const double true_value = truth[std::stoul(line.at("row"))];
      squared_errors[line.at("model")] +=
          std::pow(std::log(std::stod(line.at("predicted")) / true_value), 2);
    }
    return squared_errors;
  };
  const auto censored = compute_squared_errors("auto"),
             substituted = compute_squared_errors("half");
  for (const char* model : {"linear", "blend", "lightgbm", "catboost"})
    EXPECT_LT(censored.at(model), 0.6 * substituted.at(model)) << model;
}

TEST_F(UncertaintyTest, PredictionInsideCensoringIntervalHasZeroError) {
  Records rows = simulate_river(120);
  for (Record& row : rows) {
    if (std::stod(row["COD (mg/L)"]) < std::stod(rows[0]["COD (mg/L)"]))
      row["COD (mg/L)"] = "<" + rows[0]["COD (mg/L)"];
  }
  write_text("river.csv", format_csv(river_headers, rows));
  run_successfully("study river.csv --target COD --models linear --non-detects interval --out out");
  const double limit = std::stod(rows[0]["COD (mg/L)"]);
  const Records lines =
      filter_records(read_csv("out/predictions.csv"), {{"part", "test"}, {"model", "linear"}});
  double total = 0;
  for (const Record& line : lines) {
    const double observed = std::stod(line.at("observed")),
                 predicted = std::stod(line.at("predicted"));
    total += observed < limit ? std::max(predicted - limit, 0.0) : std::abs(predicted - observed);
  }
  const Record key{{"model", "linear"}, {"part", "test"}, {"station", ""}, {"metric", "mae"}};
  EXPECT_NEAR(get_numeric_column(filter_records(read_csv("out/metrics.csv"), key), "value").at(0),
              total / lines.size(), 1e-9);
  EXPECT_THAT(get_numeric_column(lines, "observed"), testing::Contains(limit / 2));
  EXPECT_THAT(get_numeric_column(lines, "lower"),
              testing::Each(testing::AnyOf(0, testing::Ge(limit))));
  EXPECT_THAT(get_numeric_column(lines, "upper"), testing::Each(testing::Ge(limit)));
}

TEST_F(UncertaintyTest, PredictFlagsNovelRowsAndMissingInputsAndGivesExceedanceProbability) {
  Random random(2);
  std::string text = "x1,x2,x3,y\n";
  for (int row = 0; row < 300; ++row) {
    const double a = random.normal();
    text += fmt::format("{},{},{},{}\n", a, a + 0.1 * random.normal(), random.normal(),
                        20 + 3 * a + random.normal());
  }
  write_text("old.csv", text);
  write_text("new.csv", "x1,x2,x3\n0,0,0\n1.5,-1.5,0\n,0,\n1,1,0\n");
  run_successfully("study old.csv --target y --models linear --limit 21 --out out");
  const Records lines = parse_csv(run_successfully("predict out new.csv"));
  EXPECT_THAT(get_text_column(lines, "flags"),
              testing::ElementsAre("", "unlike any training row",
                                   "missing x1 (important); missing x3", ""));
  EXPECT_NEAR(get_numeric_column(lines, "probability:breach")[0], 0.16, 0.08);
  EXPECT_NEAR(get_numeric_column(lines, "probability:breach")[3], 0.98, 0.03);
}

TEST_F(UncertaintyTest, OmitsIntervalAndWarnsWhenRowsAreTooFewForLevel) {
  write_text("few.csv", format_csv(river_headers, simulate_river(40)));
  run_successfully("study few.csv --target COD --models linear --interval 0.99 --out few");
  EXPECT_THAT(get_text_column(parse_csv(run_successfully("predict few few.csv")), "upper"),
              testing::Each(""));
  EXPECT_THAT(read_text("few/report.html"), testing::HasSubstr("too few to size a 99% interval"));
}

TEST_F(UncertaintyTest, SelectsBlendUnlessAnotherModelIsClearlyBetter) {
  const auto get_best_model = [&](auto relation) {
    Random random(3);
    std::string text = "x,y\n";
    for (int row = 0; row < 200; ++row) {
      const double x = random.uniform_int(10);
      text += fmt::format("{},{}\n", x, relation(x, random.normal()));
    }
    write_text("data.csv", text);
    run_successfully(
        "study data.csv --target y --inputs all --models blend,linear,decision_tree --out out");
    return filter_records(read_csv("out/metrics.csv"), {{"chosen", "1"}}).at(0).at("model");
  };
  EXPECT_EQ(get_best_model([](double x, double noise) { return x + 3 * noise; }), "blend");
  EXPECT_EQ(get_best_model([](double x, double noise) { return std::fmod(x, 2) + noise / 1000; }),
            "decision_tree");
}

}  // namespace
}  // namespace thalweg
