#include <gmock/gmock.h>

#include <set>

#include "cli/program.hpp"

namespace thalweg {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Gt;
using testing::IsSupersetOf;
using testing::SizeIs;

class ExampleTest : public ProgramTest {
 protected:
  void run_example(const std::string& name) {
    run_successfully("study '" THALWEG_SOURCE_DIR "/examples/" + name + ".toml' --out out");
    metrics_ = read_csv("out/metrics.csv");
  }

  std::set<std::string> get_distinct_values(const std::string& column) const {
    std::set<std::string> values;
    for (const Record& record : metrics_) values.insert(record.at(column));
    return values;
  }

  // Returns the chosen models' scores over all stations, in the rows that match `filter`.
  std::vector<double> get_chosen_scores(Record filter) const {
    filter.insert({{"chosen", "1"}, {"part", "test"}, {"station", ""}, {"decision", ""}});
    return get_numeric_column(filter_records(metrics_, filter), "value");
  }

 private:
  Records metrics_;
};

TEST_F(ExampleTest, OxygenTunesThreeLearnersUnderBothSplits) {
  run_example("oxygen");
  EXPECT_THAT(get_chosen_scores({{"metric", "r2"}}), AllOf(SizeIs(2), Each(Gt(0.7))));
  EXPECT_THAT(get_distinct_values("split"), testing::ElementsAre("random:0.8", "time:0.8"));
  EXPECT_THAT(get_distinct_values("model"),
              IsSupersetOf({"adaboost", "random_forest", "xgboost", "persistence"}));
  EXPECT_THAT(get_distinct_values("station"), IsSupersetOf({"", "Outfall"}));
  EXPECT_NE(read_text("out/report.html").find("AdaBoost: 9 settings tried"), std::string::npos);
}

TEST_F(ExampleTest, ArsenicTunesSevenClassifiersAndDrawsFigures) {
  run_example("arsenic");
  EXPECT_THAT(get_chosen_scores({{"metric", "kappa"}}), AllOf(SizeIs(1), Each(Gt(0.45))));
  EXPECT_THAT(get_distinct_values("model"), IsSupersetOf({"adaboost", "catboost", "gbm", "lightgbm",
                                                          "ngboost", "random_forest", "xgboost"}));
  EXPECT_THAT(get_distinct_values("metric"), IsSupersetOf({"kappa", "mcc", "auc", "f1:medium"}));
  EXPECT_THAT(get_distinct_values("decision"), testing::ElementsAre("", "likeliest"));
  const std::string report = read_text("out/report.html");
  for (const char* text :
       {"data-figure=\"map", "data-figure=\"waterfall", "6.5 to 8.5", "Surface water"})
    EXPECT_NE(report.find(text), std::string::npos) << text;
}

TEST_F(ExampleTest, IndexTunesSvrOnOneRiverAndTestsOnTwoOthers) {
  run_example("index");
  for (const char* part : {"river=Mountain", "river=Farmland"})
    EXPECT_THAT(get_chosen_scores({{"metric", "r"}, {"part", part}}),
                AllOf(SizeIs(1), Each(Gt(0.9))));
  EXPECT_THAT(get_distinct_values("input_set"), IsSupersetOf({"1", "4"}));
  EXPECT_THAT(get_distinct_values("metric"),
              IsSupersetOf({"r", "sensitivity:Moderate", "accuracy_ratio", "enrichment_p:Tw>=20"}));
  const Records predictions = filter_records(read_csv("out/predictions.csv"), {{"model", "svr"}});
  EXPECT_THAT(filter_records(predictions, {{"part", "train"}}), SizeIs(77));
  EXPECT_THAT(filter_records(predictions, {{"part", "river=Mountain"}}), SizeIs(20));
  EXPECT_THAT(filter_records(predictions, {{"part", "river=Farmland"}}), SizeIs(60));
  const std::string report = read_text("out/report.html");
  for (const char* text :
       {": 27 settings tried", "data-figure=\"scatter_validation", "data-figure=\"grade_confusion",
        "data-figure=\"accuracy_profile", "data-figure=\"enrichment", "serial dependence"})
    EXPECT_NE(report.find(text), std::string::npos) << text;
}

TEST_F(ExampleTest, EffluentComparesThreeSelectorsOnFiveTargetsAtFourRatios) {
  run_example("effluent");
  EXPECT_THAT(get_chosen_scores({{"metric", "r2"}, {"target", "Effluent COD"}}),
              AllOf(SizeIs(4), Each(Gt(0.65))));
  EXPECT_THAT(get_distinct_values("target"), SizeIs(5));
  EXPECT_THAT(get_distinct_values("split"), SizeIs(4));
  EXPECT_THAT(get_distinct_values("selector"),
              IsSupersetOf({"f_statistic", "mutual_information", "rfe"}));
}

}  // namespace
}  // namespace thalweg
