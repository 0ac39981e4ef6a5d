#include <gmock/gmock.h>

#include "analyses/study/report/browser.hpp"
#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/result_fixture.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Controls, ShowTooltipAndExplanationAndSelectModelAndInputSet) {
  auto observed = run_control_steps(make_result_fixture(), "scatter choose");
  EXPECT_EQ(observed["problems"], "");
  EXPECT_THAT(observed["tip"],
              AllOf(HasSubstr("Row 32, 2020-01-31, Weir"),
                    HasSubstr("Observed 31.0 mg/L, predicted 31.5 (29.5 to 33.5)")));
  // The base value is 10, and X2 contributes three quarters of the difference to 31.5.
  EXPECT_THAT(observed["dialog"],
              AllOf(HasSubstr("Row 32"), HasSubstr("+16.1"), HasSubstr("Estimate 31.5")));
  EXPECT_THAT(observed["clicked"], HasSubstr("Row 32"));
  EXPECT_THAT(observed["next sample"], HasSubstr("Row 33"));
  EXPECT_THAT(observed["model"], AllOf(HasSubstr("XGBoost, set 2"), HasSubstr("RMSE = 3.00")));
  EXPECT_THAT(observed["inputs"], AllOf(HasSubstr("XGBoost, set 1"), HasSubstr("RMSE = 4.00")));
  EXPECT_THAT(observed["inputs, SHAP"], HasSubstr("XGBoost, set 2"));
}

TEST(Controls, ExplainClickedSampleForClassification) {
  auto observed = run_control_steps(make_classification_fixture(), "dependence");
  EXPECT_EQ(observed["problems"], "");
  EXPECT_THAT(observed["dialog"],
              AllOf(HasSubstr("set 2: low"), HasSubstr("Row 32, Weir (held out): observed high")));
  EXPECT_THAT(observed["next sample"], AllOf(HasSubstr("Row 33"), HasSubstr("0.25")));
}

TEST(Controls, ZoomTimeAxisAndPrintCollapsedSections) {
  Result result = make_result_fixture();
  for (int sample = 0; sample < 7; ++sample) result.analyses[0].samples[sample].station = "Ford";
  result.analyses[0].trials[3].predictions.front().predicted.assign(30, 5);
  auto observed = run_control_steps(result, "zoom print");
  EXPECT_EQ(observed["problems"], "");
  // The days are 0 to 39. A day has one point when filtered to a station, and otherwise two.
  EXPECT_EQ(observed["dragged"], "10");
  EXPECT_EQ(observed["slid"], "20");
  EXPECT_EQ(observed["reset"], "80");
  EXPECT_EQ(observed["station"], "7");
  EXPECT_NE(observed["undrawn before"], "0");
  EXPECT_EQ(observed["undrawn after"], "0");
  EXPECT_EQ(observed["left open"], "0");
  EXPECT_EQ(observed["printed controls"], "0");
}

TEST(Controls, EscapeUserTextInExportedFiguresAndData) {
  Result result = make_result_fixture();
  result.analyses[0].inputs[1].name = "=1+1";
  result.analyses[0].inputs[2].name = "</script><img src=x onerror=alert(1)>";
  result.analyses[0].samples[30].station = "Weir, \"old\"";
  auto observed = run_control_steps(result, "save copy");
  EXPECT_EQ(observed["problems"], "");
  EXPECT_EQ(observed["shap_bar SVG name"], "shap_bar.svg");
  EXPECT_THAT(
      observed["shap_bar SVG"],
      AllOf(StartsWith("<svg"), HasSubstr("&lt;/script&gt;&lt;img"), Not(HasSubstr("<img"))));
  ASSERT_THAT(observed["shap_bar PNG"], StartsWith("PNG "));
  EXPECT_GT(std::stoi(observed["shap_bar PNG"].substr(4)), 1500);
  // The mean prediction is 25.5 above the base value.
  EXPECT_EQ(observed["shap_bar CSV"],
            "\uFEFFinput,mean_absolute_shap\n</script><img src=x "
            "onerror=alert(1)>,19.125\n'=1+1,6.375\n");
  EXPECT_THAT(observed["scatter CSV"],
              HasSubstr("\nTest,32,2020-01-31,\"Weir, \"\"old\"\"\",31,false,31.5,29.5,33.5\n"));
  EXPECT_THAT(observed["copied"],
              AllOf(StartsWith("We estimated COD (mg/L)"), HasSubstr("Nash, J. E.")));
}

TEST(Controls, OpenSelectedAnalysis) {
  Result result = make_result_fixture();
  result.analyses.resize(3, make_result_fixture().analyses[0]);
  result.analyses[1].target.name = "BOD5";
  result.analyses[2].target.name = "TP";
  auto observed = run_control_steps(result, "analysis");
  EXPECT_EQ(observed["problems"], "");
  EXPECT_THAT(observed["analysis"], HasSubstr("Observed TP (mg/L)"));
  EXPECT_EQ(observed["focus"], "Verdict on TP (mg/L)");
}

}  // namespace
}  // namespace thalweg::study
