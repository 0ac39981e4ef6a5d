#include <gmock/gmock.h>

#include <cmath>

#include "analyses/study/report/browser.hpp"
#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "analyses/study/report/verdict/model_summary.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

document::ModelSummary make_class_summary(const Result& result) {
  const Result evaluated = evaluate_fixture(result);
  return make_model_summary(evaluated, evaluated.analyses[0]);
}

TEST(ClassificationSummary, ReportsFlaggedFractionAndSensitivity) {
  Result result = make_classification_fixture();
  const document::ModelSummary summary = make_class_summary(result);
  EXPECT_TRUE(summary.is_reliable);
  EXPECT_THAT(summary.headline,
              HasSubstr("test these 40% of samples to find 67% of the high ones"));
  EXPECT_THAT(summary.performance,
              AllOf(HasSubstr("3 are high (over 10 µg/L)"), HasSubstr("flags 4, finds 2"),
                    HasSubstr("misses 1"), HasSubstr("scores 0.85 (AUC)")));
  EXPECT_THAT(summary.comparison, AllOf(HasSubstr("probabilities (log loss) is 75% lower"),
                                        HasSubstr("every sample low is 50% correct")));
  EXPECT_THAT(summary.generalization, HasSubstr("location alone, it finds 67% by flagging 40%"));
  EXPECT_THAT(summary.key_inputs, HasSubstr("X2 (75%"));
  EXPECT_THAT(summary.warnings, testing::Contains(HasSubstr("never certifies one as safe")));
  result.source = "village_wells.csv";
  EXPECT_THAT(make_class_summary(result).headline, HasSubstr("40% of wells"));
  result.source = "howells_creek.csv";
  EXPECT_THAT(make_class_summary(result).headline,
              AllOf(HasSubstr("40% of samples"), HasSubstr("rests on only 3")));
}

TEST(ClassificationSummary, ReportsNoSkillWhenEverySampleIsFlagged) {
  Result result = make_classification_fixture();
  result.analyses[0].trials[3].predictions.back().predicted.assign(10, 2);
  EXPECT_FALSE(make_class_summary(result).is_reliable);
  EXPECT_THAT(make_class_summary(result).headline, HasSubstr("no better than chance"));
}

// Returns the summary with a validation of 100 samples, of which the first 40 are high. The samples
// in [first_flagged, end_flagged) are flagged.
document::ModelSummary make_validated_summary(std::size_t first_flagged, std::size_t end_flagged) {
  Result result = make_classification_fixture();
  Analysis& analysis = result.analyses[0];
  add_validation(analysis, "State=B", {.sample_count = 100, .skill = {4, 0.3, 0.2, 0.4}});
  Predictions& predictions = analysis.trials[3].predictions.back();
  for (std::size_t i = 0; i < 100; ++i) {
    analysis.samples[predictions.sample_indices[i]].observed = i < 40 ? 2 : 0;
    predictions.predicted[i] = i >= first_flagged && i < end_flagged ? 2 : 0;
  }
  analysis.trials[1].predictions.back() = predictions;
  return make_class_summary(result);
}

TEST(ClassificationSummary, HeadlineReportsValidationWithLowerSensitivity) {
  const document::ModelSummary summary = make_validated_summary(28, 42);
  EXPECT_FALSE(summary.is_reliable);
  EXPECT_EQ(summary.headline,
            "The model fails on “State=B”: it finds 30% of the high samples there (12 of 40) by "
            "flagging 14%, against 67% by flagging 40% in the test.");
  EXPECT_THAT(make_validated_summary(0, 100).headline,
              HasSubstr("fails on “State=B”, where it is no better than chance"));
  EXPECT_THAT(make_validated_summary(10, 45).headline, HasSubstr("Skill is shown on “State=B”"));
}

TEST(ClassificationPage, RendersAllFiguresAndFitsSummaryInViewport) {
  Result result = make_classification_fixture();
  add_selection_and_tuning(result.analyses[0]);
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_LT(page.verdict_bottom, 800);
  EXPECT_THAT(page.text, Not(ContainsRegex("RMSE|NSE|Moriasi|R²|MAE")));
  EXPECT_THAT(page.text, AllOf(HasSubstr("Likeliest class\t1\t10%\t1\t33%\t2\t0\t60%"),
                               HasSubstr("As (µg/L)\t10\tBorehole\t40")));
  const auto& figures = page.by_model.at(0);
  std::map<std::string, std::size_t> marks;
  for (const auto& [kind, figure] : figures) marks[kind] = figure.marks.size();
  EXPECT_EQ(marks, (decltype(marks){{"found", 2},
                                    {"precision_recall", 0},
                                    {"roc", 0},
                                    {"reliability", 1},
                                    {"confusion", 9},
                                    {"class_counts", 6},
                                    {"map", 40},
                                    {"shap_bar", 6},
                                    {"shap_beeswarm", 20},
                                    {"input_sets", 2},
                                    {"dependence", 10},
                                    {"waterfall", 4}}));
  EXPECT_THAT(figures.at("waterfall").text, AllOf(HasSubstr("X2 = 30.0 mg/L"), HasSubstr("0.75")));
  // From a base of equal odds, X2 contributes three quarters of each class's log probability: 1/8,
  // 1/8 and 3/4.
  const double after_x2 = std::pow(0.75, 0.75) / (std::pow(0.75, 0.75) + 2 * std::pow(0.125, 0.75));
  const std::vector<PageMark>& steps = figures.at("waterfall").marks;
  EXPECT_NEAR(steps.at(0).width / steps.at(1).width, (after_x2 - 1 / 3.0) / (0.75 - after_x2),
              0.02);
  EXPECT_EQ(page.find_charts("overall_scores").at(0).marks.size(), 4);
  EXPECT_EQ(page.find_charts("class_scores").size(), 3);
  EXPECT_THAT(page.by_model.at(1).at("roc").text, HasSubstr("XGBoost"));

  // At 60° north, a degree of longitude is half as long as one of latitude.
  const std::vector<PageMark>& points = figures.at("map").marks;
  const auto [west, east] = std::ranges::minmax(points, {}, &PageMark::x);
  EXPECT_NEAR((east.x - west.x) / (west.y - east.y), 0.5, 0.005);
}

TEST(ClassificationPage, ShowsHoldoutWaterfallWhenShapUsesTrainingSamples) {
  Result result = make_classification_fixture();
  Analysis& analysis = result.analyses[0];
  for (Trial* trial : {&analysis.trials[1], &analysis.trials[3]}) {
    // With two classes, each total is its own log-odds: ln 3 is a probability of 0.75.
    const auto make_shap = [](std::uint32_t sample, double total) {
      return std::vector<ShapValues>{
          {.sample_indices = {sample}, .values = {{1}, {2}}, .contributions = {{0}, {-total}}},
          {.sample_indices = {sample}, .values = {{1}, {2}}, .contributions = {{0}, {total}}}};
    };
    trial->class_shap = make_shap(3, 5);
    trial->example_shap = make_shap(33, std::log(3));
  }
  analysis.classes = {{"low", "high"}, {10}, 1, "balanced"};
  for (Sample& sample : analysis.samples) sample.observed = std::min(sample.observed, 1.0);
  for (Trial& trial : analysis.trials) {
    trial.preview_predictions.clear();
    for (Predictions& predictions : trial.predictions) {
      predictions.predicted.assign(predictions.sample_indices.size(), 0);
      predictions.labels_by_rule.clear();
    }
  }
  analysis.breakdown = {};
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.by_model.at(0).at("waterfall").text,
              AllOf(HasSubstr("Row 35, Weir (held out)"), HasSubstr("+0.25"), HasSubstr("0.75")));
  EXPECT_EQ(page.by_model.at(0).at("shap_beeswarm").marks.size(), 2);
}

TEST(ClassificationPage, RendersAbsentClassWithMarkupNameInNarrowViewport) {
  Result result = make_classification_fixture();
  Analysis& analysis = result.analyses[0];
  const std::string name = "</script><img src=x onerror=alert(1)>\"'";
  analysis.classes.names[2] = name;
  for (Sample& sample : analysis.samples) {
    if (sample.is_test && sample.observed == 2) sample.observed = 0;
  }
  const RenderedPage page = open_report(result, 380);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.text, AllOf(HasSubstr("No held-out sample is “" + name),
                               Not(ContainsRegex("\\bnan\\b|NaN"))));
  EXPECT_THAT(page.by_model.at(0).at("roc").text, HasSubstr("Too few samples"));
}

TEST(ClassificationPage, SeparatesRegressionAndClassificationInOverview) {
  Result result = make_classification_fixture();
  result.analyses.push_back(make_result_fixture().analyses[0]);
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.text,
              AllOf(ContainsRegex("Log loss\tAUC\tSkill\t95% interval\nAs [^\n]*\t0.200\t0.850\t"),
                    ContainsRegex("RMSE\tNSE\tSkill\t95% interval\nCOD [^\n]*\t2.00\t0.750\t")));
}

}  // namespace
}  // namespace thalweg::study
