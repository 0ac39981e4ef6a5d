#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/browser.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "base/measurement.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Page, RendersEveryFigureOfEveryModelOffline) {
  Result result = make_result_fixture();
  add_readings(result.analyses[0]);
  result.analyses[0].samples.back().time += 30 * 86400;  // Moves it to another season.
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  ASSERT_EQ(page.by_model.size(), 2);
  for (const auto& figures : page.by_model) {
    std::map<std::string, std::size_t> marks;
    for (const auto& [kind, figure] : figures) marks[kind] = figure.marks.size();
    EXPECT_THAT(marks, testing::IsSupersetOf(decltype(marks){{"scatter_training", 30},
                                                             {"scatter", 10},
                                                             {"series", 40},
                                                             {"taylor", 3},
                                                             {"shap_bar", 2},
                                                             {"shap_beeswarm", 20},
                                                             {"residuals", 10},
                                                             {"residual_series", 10},
                                                             {"dependence", 10},
                                                             {"input_sets", 4}}));
    for (const char* name :
         {"box", "violin", "chord", "circos", "waterfall", "force", "profiles", "correlations",
          "pairs", "histories", "error_by_season", "error_by_concentration"})
      EXPECT_TRUE(figures.contains(name)) << name;
    EXPECT_THAT(figures.at("scatter_training").text,
                AllOf(HasSubstr("Observed COD (mg/L)"), HasSubstr("Non-detect")));
  }
  const auto &ngboost = page.by_model[0], &xgboost = page.by_model[1];
  EXPECT_EQ(ngboost.at("series").bands, 2);
  EXPECT_EQ(xgboost.at("series").bands, 0);
  EXPECT_THAT(xgboost.at("series").text,
              AllOf(HasSubstr("XGBoost"), HasSubstr("Training"), HasSubstr("Test")));

  const std::vector<PageMark>& bars = ngboost.at("shap_bar").marks;
  EXPECT_NEAR(bars[0].width / bars[1].width, 3, 0.01);
  EXPECT_EQ(bars[0].fill, ngboost.at("scatter").marks[0].fill);
  EXPECT_EQ(bars[0].fill, ngboost.at("taylor").marks[1].fill);
  EXPECT_NE(bars[0].fill, xgboost.at("shap_bar").marks[0].fill);
}

TEST(Page, RendersStationsSelectorsAndTuningAndFitsSummaryInViewport) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  add_stations(analysis);
  add_validation(analysis, "other.csv");
  add_selection_and_tuning(analysis);
  analysis.warnings.assign(3,
                           {"short_record",
                            "The training samples span less than a year, so the model has not seen "
                            "every season of this river."});
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_LT(page.verdict_bottom, 800);
  EXPECT_THAT(page.text, AllOf(HasSubstr("Ford\t5\t3.00\t–\t−4.000\t−0.50"),
                               HasSubstr("X2\tyes\t5 of 5\tno\t1 of 5"), HasSubstr("7\t2.750")));
  const std::vector<PageFigure> stations = page.find_charts("station_scores");
  // The skills at Ford, Weir and Spring are -0.5, 0.75 and 0.75, and the F scores 60 and 20.
  const std::vector<PageMark>&nse = stations.at(0).marks, &skills = stations.at(1).marks;
  const std::vector<PageMark> scores = page.find_charts("selector_scores").at(0).marks;
  EXPECT_EQ(nse.size(), 2);
  EXPECT_LT(skills.at(0).x, skills.at(1).x);
  EXPECT_NEAR(skills.at(1).x, skills.at(2).x, 0.1);
  EXPECT_NEAR(scores.at(0).width / scores.at(1).width, 3, 0.01);
}

TEST(Page, DrawsTheTaylorDiagramToScale) {
  Result result = make_result_fixture();
  std::ranges::fill(result.analyses[0].trials[1].predictions.back().predicted, 5);
  const std::vector<PageMark> marks = open_report(result).by_model.at(0).at("taylor").marks;
  const PageMark &origin = marks.at(0), &best_model = marks.at(1), &observed = marks.at(2);
  // The observed test values are 31 to 40, and the best trial's errors alternate between +0.5 and
  // -0.5.
  const double pixels_per_unit = (observed.x - origin.x) / std::sqrt(8.25);
  EXPECT_NEAR(std::hypot(best_model.x - observed.x, best_model.y - observed.y) / pixels_per_unit,
              0.5, 0.005);
  EXPECT_NEAR(std::hypot(best_model.x - origin.x, best_model.y - origin.y) / pixels_per_unit,
              std::sqrt(8), 0.005);
}

TEST(Page, EscapesUserTextWithoutClippingInNarrowViewport) {
  const std::string markup = "</script><img src=x onerror=alert(1)>",
                    special_characters = "<!--<script>{{x}}'\"\\";
  Result result = make_result_fixture({.input_count = 66});
  Analysis& analysis = result.analyses[0];
  result.source = "<img src=x onerror=alert(1)>.csv";
  analysis.target.name = analysis.samples[0].station = markup;
  analysis.target.unit = analysis.group = analysis.inputs[1].name = special_characters;
  analysis.inputs[2].name = "__proto__";
  analysis.inputs[3].name = "황구지천 하류 지점의 생물화학적산소요구량";
  analysis.row_filters = {markup};
  analysis.notes = {make_diagnostic({"rows_filtered", "{condition}"}, {{"condition", markup}})};
  analysis.warnings = {{"short_record", markup}};
  add_stations(analysis);
  add_selection_and_tuning(analysis);
  add_readings(analysis);
  analysis.trials[3].stations[0].station = "\"'>" + markup;
  const RenderedPage page = open_report(result, 360);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.text, AllOf(HasSubstr("Estimating " + markup), HasSubstr(special_characters)));
  EXPECT_THAT(
      page.by_model.at(0).at("shap_bar").text,
      AllOf(HasSubstr("__proto__"), HasSubstr("황구지천"), HasSubstr("20 most important of 65")));
}

TEST(Page, UsesLogAxesForSkewedValuesAndShowsNegativePredictions) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  for (Sample& sample : analysis.samples) sample.observed = std::pow(2, sample.observed - 31);
  analysis.samples[0].observed = 0;
  analysis.trials[3].predictions.back().predicted[0] = -1;
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  const PageFigure& scatter = page.by_model.at(0).at("scatter");
  ASSERT_EQ(scatter.marks.size(), 10);
  // Each observed value is twice the previous one.
  EXPECT_NEAR(scatter.marks[1].x - scatter.marks[0].x, scatter.marks[9].x - scatter.marks[8].x,
              0.1);
  EXPECT_THAT(scatter.text, HasSubstr("zero or less (1)"));
  EXPECT_THAT(page.by_model.at(0).at("box").text, HasSubstr("edge of the log axis"));
  EXPECT_THAT(page.by_model.at(0).at("series").text, HasSubstr("zero or less (2)"));
}

TEST(Page, RendersUndefinedValuesWithoutNan) {
  Result result = make_result_fixture({.has_time = false, .has_test = false, .fold_count = 0});
  Analysis& analysis = result.analyses[0];
  for (Sample& sample : analysis.samples) sample.observed = 0.1;
  for (Trial& trial : analysis.trials) set_score(trial.scores, "train", "nse", missing_value);
  analysis.trials[1].shap = {};
  result.analyses.insert(result.analyses.begin(),
                         make_result_fixture({.has_test = false}).analyses[0]);
  result.analyses[0].target.name = "BOD5";
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.text, Not(testing::ContainsRegex("\\b(nan|NaN|null|undefined|inf)\\b")));
  EXPECT_THAT(page.by_model.at(0).at("taylor").text, HasSubstr("do not vary"));
  EXPECT_THAT(page.by_model.at(0).at("series").text, HasSubstr("Sample"));
}

void subsample_shap(ShapValues& shap, std::size_t max_count) {
  const std::vector<std::uint32_t> kept_indices = subsample(shap.sample_indices.size(), max_count);
  shap.sample_indices = gather(shap.sample_indices, kept_indices);
  for (std::vector<double>& values : shap.values) values = gather(values, kept_indices);
  for (std::vector<double>& contributions : shap.contributions)
    contributions = gather(contributions, kept_indices);
}

TEST(Page, DownsamplesLargeDataAndReportsCounts) {
  Result result = make_result_fixture({.sample_count = 30000});
  add_readings(result.analyses[0]);
  for (Trial& trial : result.analyses[0].trials) subsample_shap(trial.shap, 1000);
  EXPECT_LT(render_output_file(result, "report.html").size(), 2'000'000);
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  const PageFigure& scatter = page.by_model.at(0).at("scatter");
  EXPECT_THAT(scatter.text,
              HasSubstr(std::to_string(scatter.marks.size()) + " of 7500 samples are drawn"));
  for (const char* name : {"series", "residuals", "circos", "dependence", "profiles"})
    EXPECT_THAT(page.by_model.at(0).at(name).text, HasSubstr("samples are drawn")) << name;
  EXPECT_THAT(page.text, HasSubstr("It rests on 3000 of the 30000 samples"));
}

}  // namespace
}  // namespace thalweg::study
