// End-to-end tests of splits, external test sets, groups, baselines and leakage checks.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "program.hpp"
#include "stats/statistics.hpp"

namespace thalweg {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::SizeIs;

class ValidationTest : public ProgramTest {
 protected:
  void run_study(const std::string& options) {
    run_successfully("study river.csv --out o --models gbm " + options);
  }
  nlohmann::json read_analysis(std::size_t index = 0) const {
    return nlohmann::json::parse(read_text("o/result.json"))["analyses"][index];
  }
  std::string read_warnings() const { return read_analysis()["cautions"].dump(); }
  Records get_best_model_metrics(const std::string& metric) const {
    return filter_records(read_csv("o/metrics.csv"),
                          {{"chosen", "1"}, {"metric", metric}, {"station", ""}});
  }
  Records read_predictions(const std::string& model, const std::string& partition) const {
    return filter_records(read_csv("o/predictions.csv"), {{"model", model}, {"part", partition}});
  }

  // Rewrites river.csv with the column `header` added or replaced.
  void add_column(const std::string& header,
                  const std::function<double(const Record&)>& compute_value) {
    for (Record& sample : samples) sample[header] = fmt::format("{:.4g}", compute_value(sample));
    if (!std::ranges::contains(headers, header)) headers.push_back(header);
    write_text("river.csv", format_csv(headers, samples));
  }

  Records samples = simulate_river(150);
  std::vector<std::string> headers = river_headers;
  Random random{7};
};

TEST_F(ValidationTest, FindsNoSkillInNoiseWithSelectionAndTuning) {
  samples = simulate_river(200);
  headers = {"COD (mg/L)"};
  for (int input = 0; input < 400; ++input) headers.push_back(fmt::format("x{}", input));
  for (Record& sample : samples) {
    for (const std::string& header : headers)
      sample[header] = fmt::format("{:.3f}", 10 + random.normal());
  }
  write_text("noise.csv", format_csv(headers, samples));
  const RunResult result = run_program(
      "study noise.csv --target COD --select f_statistic,mutual_information,rfe --tune "
      "--budget 3 --out o "
      "--set catboost.iterations=40 --set ngboost.n_estimators=40");
  const Records scores =
      filter_records(read_csv("o/metrics.csv"), {{"part", "cv"}, {"metric", "r2"}});
  EXPECT_THAT(scores, SizeIs(40));
  EXPECT_THAT(get_numeric_column(scores, "value"), Each(testing::Lt(0.08)));
  EXPECT_THAT(result.stderr_text, testing::ContainsRegex("Skill is not shown|has no skill"));
}

TEST_F(ValidationTest, ComparesSplitRatiosAndRepeats) {
  run_study("--target COD --split random:0.8,0.6 --split time:0.5 --repeats 2");
  const Records test_scores = filter_records(get_best_model_metrics("rmse"), {{"part", "test"}});
  EXPECT_THAT(
      get_text_column(test_scores, "split"),
      ElementsAre("random:0.8#1", "random:0.8#2", "random:0.6#1", "random:0.6#2", "time:0.5"));
  const auto rows = [&](const char* split) {
    return get_text_column(filter_records(read_predictions("gbm", "test"), {{"split", split}}),
                           "row");
  };
  EXPECT_THAT(rows("random:0.6#2"), SizeIs(60));
  EXPECT_NE(rows("random:0.8#1"), rows("random:0.8#2"));
  expect_input_error("study river.csv --target COD --repeats 3", {"same every time"});
}

TEST_F(ValidationTest, ScoresExternalTestRowsAndFiles) {
  // A named learner is scored with its native handling of missing values, whereas `predict` imputes
  // them.
  Records external_rows = simulate_river(40, 9);
  std::erase_if(external_rows, [](const Record& sample) { return sample.at("pH").empty(); });
  for (Record& sample : external_rows)
    sample["TOC (µg/L)"] = fmt::format("{:.0f}", 1000 * std::stod(sample["TOC (mg/L)"]));
  write_text("other.csv",
             format_csv({"COD (mg/L)", "weather", "TOC (µg/L)", "SS (mg/L)", "pH"}, external_rows));
  run_study("--target COD --where station=Upper --split none");
  const std::string expected = run_successfully("predict o other.csv");
  run_study(
      "--target COD --where station=Upper --split none --validate other.csv --validate-where "
      "station=lower");
  EXPECT_THAT(get_text_column(get_best_model_metrics("rmse"), "part"),
              ElementsAre("train", "cv", "other.csv", "station=lower"));
  EXPECT_THAT(get_text_column(read_predictions("gbm", "station=lower"), "station"),
              testing::AllOf(SizeIs(75), Each("Lower")));
  EXPECT_EQ(run_successfully("predict o other.csv"), expected);
  EXPECT_EQ(get_numeric_column(read_predictions("gbm", "other.csv"), "predicted"),
            get_numeric_column(parse_csv(expected), "predicted"));

  write_text("lacking.csv",
             format_csv({"COD (mg/L)", "weather", "SS (mg/L)", "pH"}, external_rows));
  expect_input_error("study river.csv --target COD --validate lacking.csv",
                     {"lacking.csv has no column \"TOC (mg/L)\"", "--ignore"});
  run_study("--target COD --validate lacking.csv --ignore TOC");
}

TEST_F(ValidationTest, FitsGroupsIndependentlyAndReportsSmallGroups) {
  samples[10]["station"] = "Spring";
  write_text("river.csv", format_csv(headers, samples));
  run_study("--target COD --where station=Lower");
  const Records expected =
      filter_records(parse_csv(run_successfully("predict o river.csv")), {{"station", "Lower"}});
  run_study("--target COD --by station");
  EXPECT_THAT(
      get_text_column(filter_records(get_best_model_metrics("rmse"), {{"part", "test"}}), "group"),
      ElementsAre("Lower", "Upper"));
  EXPECT_THAT(read_text("o/report.html"), HasSubstr("Spring"));
  const Records predictions = parse_csv(run_successfully("predict o river.csv"));
  EXPECT_TRUE(filter_records(predictions, {{"station", "Lower"}}) == expected);
  EXPECT_EQ(predictions.at(10).at("flags"), "no model for this group");
}

TEST_F(ValidationTest, ExcludesOtherTargetsFromInputsUnlessRequested) {
  const auto get_input_names = [&] {
    return map_to_vector(read_analysis()["inputs"],
                         [](const auto& input) { return std::string(input["name"]); });
  };
  run_study("--target COD,TOC");
  EXPECT_THAT(get_input_names(), ElementsAre("pH", "SS", "weather"));
  EXPECT_THAT(parse_csv(run_successfully("predict o river.csv")), SizeIs(300));
  run_study("--target COD,TOC --inputs TOC,SS");
  EXPECT_THAT(get_input_names(), ElementsAre("SS", "TOC"));
  run_study("--target COD --available probe --turnaround TOC=probe --turnaround weather=slower");
  EXPECT_THAT(get_input_names(), ElementsAre("pH", "TOC"));
}

TEST_F(ValidationTest, ComputesBaselinesPerStation) {
  run_study("--target COD");
  const std::vector<double> cod = get_numeric_column(samples, "COD (mg/L)");
  EXPECT_EQ(get_numeric_column(read_predictions("persistence", "test"), "predicted"),
            std::vector(cod.begin() + 103, cod.end() - 2));
  const Records upper =
      filter_records({samples.begin(), samples.begin() + 105}, {{"station", "Upper"}});
  EXPECT_THAT(
      get_numeric_column(filter_records(read_predictions("mean", "test"), {{"station", "Upper"}}),
                         "predicted"),
      Each(DoubleNear(stats::Moments::compute(get_numeric_column(upper, "COD (mg/L)")).mean,
                      1e-12)));
  // The linear baseline scores better here, but is not in --models.
  EXPECT_THAT(get_text_column(get_best_model_metrics("rmse"), "model"), Each("gbm"));
  EXPECT_THAT(read_predictions("linear", "test"), SizeIs(45));
}

TEST_F(ValidationTest, CorrectsLogTargetBiasAndReportsShapFactors) {
  samples = simulate_river(3000);
  add_column("COD (mg/L)", [&](const Record& sample) {
    return std::stod(sample.at("TOC (mg/L)")) * std::exp(0.7 * random.normal());
  });
  run_study("--target COD --transform log --set gbm.n_estimators=30");
  // Without bias correction, the predictions would be 22% too low.
  EXPECT_NEAR(get_numeric_column(
                  filter_records(get_best_model_metrics("pbias"), {{"part", "test"}}), "value")
                  .at(0),
              0, 7);
  write_text("new.csv", format_csv(headers, simulate_river(5, 3)));
  std::vector<double> sums(5), products(5, 1);
  for (const Record& record : parse_csv(run_successfully("explain o new.csv"))) {
    sums.at(std::stoi(record.at("row")) - 2) += std::stod(record.at("shap"));
    products.at(std::stoi(record.at("row")) - 2) *= std::stod(record.at("factor"));
  }
  const std::vector<double> predicted =
      get_numeric_column(parse_csv(run_successfully("predict o new.csv")), "predicted");
  EXPECT_THAT(sums, Pointwise(DoubleNear(1e-10), predicted));
  EXPECT_THAT(products, Pointwise(DoubleNear(1e-10), predicted));
}

TEST_F(ValidationTest, SavesPreprocessingInModel) {
  run_study("--target COD --split none --impute median --encode label --scale minmax");
  EXPECT_EQ(get_numeric_column(parse_csv(run_successfully("predict o river.csv")), "predicted"),
            get_numeric_column(read_predictions("gbm", "train"), "predicted"));
}

TEST_F(ValidationTest, ExcludesColumnDerivedFromTargetRegardlessOfName) {
  add_column("Q (m3/s)", [&](const Record&) { return std::exp(2 * random.normal()); });
  add_column("L17", [](const Record& sample) {
    return 86.4 * std::stod(sample.at("COD (mg/L)")) * std::stod(sample.at("Q (m3/s)"));
  });
  run_study("--target COD");
  EXPECT_EQ(read_analysis()["left_out"].back(),
            nlohmann::json({{"column", "L17"},
                            {"reason", "the target can be computed exactly from it and Q"}}));
  run_study("--target COD --inputs all");
  EXPECT_THAT(read_warnings(), HasSubstr("The input L17 may give the answer away"));
}

TEST_F(ValidationTest, WarnsOfEachLeakageTypeOnlyWhenPresent) {
  const std::vector<std::string> phrases{"Duplicates of a training row", "autocorrelation",
                                         "less than a year", "outside the training range",
                                         "arrive no sooner"};
  const auto detect_warnings = [&](const std::string& options) {
    run_study("--target COD " + options);
    return map_to_vector(
        phrases, [&](const std::string& phrase) { return read_warnings().contains(phrase); });
  };
  const std::string probe_flags = "--turnaround TOC,SS,weather=probe ";
  EXPECT_THAT(detect_warnings(probe_flags + "--split random:0.7"), Each(false));
  EXPECT_THAT(detect_warnings("--turnaround TOC=slower --where 'date<2001'"),
              ElementsAre(false, false, true, false, true));

  double level = 0;
  add_column("TOC (mg/L)", [&](const Record&) { return ++level + random.normal() + 5; });
  add_column("COD (mg/L)", [&](const Record& sample) {
    return std::stod(sample.at("TOC (mg/L)")) + 5 * random.uniform();
  });
  EXPECT_THAT(detect_warnings(probe_flags), ElementsAre(false, false, false, true, false));
  const Records copies(samples.begin(), samples.begin() + 30);
  samples.append_range(copies);
  add_column("pH", [](const Record& sample) { return 7 + sample.at("date").back() % 3 / 10.0; });
  EXPECT_THAT(detect_warnings(probe_flags + "--split random:0.7"),
              ElementsAre(false, true, false, false, false));
  // Duplicates within the study's data count once, but an external test set can still repeat
  // training rows.
  write_text("copies.csv", format_csv(river_headers, {samples.begin(), samples.begin() + 30}));
  EXPECT_TRUE(detect_warnings(probe_flags + "--validate copies.csv").front());
}

TEST_F(ValidationTest, ReproducesTunedStudyFromStudyFile) {
  run_study(
      "--target COD --models xgboost --tune --budget 3 --set gbm.n_estimators=5,20 --set "
      "gbm.max_features=1,1.0 --select rfe,none --keep 2 --split random:0.7,0.8");
  run_successfully("study o/study.toml --out again --threads 1");
  EXPECT_EQ(get_checksums("o"), get_checksums("again"));
  expect_input_error("study river.csv --target COD --tune --cv 0", {"needs folds"});
}

TEST_F(ProgramTest, PreservesNumberSignInSplitColumnName) {
  Records rows = simulate_river(150);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i]["Site #2"] = std::string(1, 'A' + i % 6);
  write_text("sites.csv", format_csv({"date", "Site #2", "TOC (mg/L)", "COD (mg/L)"}, rows));
  for (const std::string repeats : {"1", "2"}) {
    run_successfully(
        "study sites.csv --target COD --models linear --split 'group:Site #2' --split time:0.7 "
        "--out o --repeats " +
        repeats);
    EXPECT_THAT(read_text("o/report.html"), testing::HasSubstr("group:Site #2<"));
    EXPECT_THAT(read_text("o/report.html"), testing::Not(testing::HasSubstr("group:Site <")));
  }
}

}  // namespace
}  // namespace thalweg
