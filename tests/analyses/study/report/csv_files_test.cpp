#include <gmock/gmock.h>

#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "base/measurement.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;

const std::string key_headers = "target,group,split,selector,input_set,model,";

std::vector<std::string> render_csv_lines(const Result& result, std::string_view name) {
  return split(trim(render_output_file(result, name)), '\n');
}

TEST(MetricsCsv, MarksOnlyBestTrialAsChosen) {
  const auto rows = render_csv_lines(make_result_fixture(), "metrics.csv");
  EXPECT_EQ(rows[0], key_headers + "chosen,part,station,decision,metric,value");
  EXPECT_THAT(rows, IsSupersetOf({"COD,,time:0.75,,2,ngboost,1,test,,,rmse,2",
                                  "COD,,time:0.75,,1,ngboost,0,cv,,,mae,1.5",
                                  "COD,,time:0.75,,2,xgboost,0,train,,,rmse,3"}));
}

TEST(MetricsCsv, IncludesEveryAnalysisAndWritesNanAsEmpty) {
  Result result = make_result_fixture();
  result.analyses.push_back(result.analyses[0]);
  result.analyses[1].group = "Upper, east";
  set_score(result.analyses[1].trials[3].scores, "test", "nse", missing_value);
  EXPECT_THAT(render_csv_lines(result, "metrics.csv"),
              IsSupersetOf({"COD,,time:0.75,,2,ngboost,1,test,,,nse,0.75",
                            "COD,\"Upper, east\",time:0.75,,2,ngboost,1,test,,,nse,"}));
}

TEST(MetricsCsv, IncludesStationsValidationsBaselinesAndSkill) {
  Result result = make_result_fixture();
  add_stations(result.analyses[0]);
  add_validation(result.analyses[0], "other.csv");
  const auto rows = render_csv_lines(result, "metrics.csv");
  EXPECT_THAT(rows, IsSupersetOf({"COD,,time:0.75,,2,ngboost,1,test,Ford,,nse,-4",
                                  "COD,,time:0.75,,,mean,0,test,,,rmse,8",
                                  "COD,,time:0.75,,2,ngboost,1,test,,,skill,0.75",
                                  "COD,,time:0.75,,2,ngboost,1,test,,,skill_lower,0.6",
                                  "COD,,time:0.75,,2,ngboost,1,other.csv,,,skill_upper,0.5"}));
  EXPECT_THAT(rows, Contains(HasSubstr(",skill,")).Times(2));
  EXPECT_THAT(render_csv_lines(result, "predictions.csv"),
              Contains("COD,,time:0.75,,2,ngboost,other.csv,7,,Far,12,17,,"));
}

TEST(PredictionsCsv, IncludesEveryPartitionOfEachLearnersBestTrial) {
  const auto rows = render_csv_lines(make_result_fixture(), "predictions.csv");
  EXPECT_EQ(rows[0], key_headers + "part,row,time,station,observed,predicted,lower,upper");
  EXPECT_EQ(rows.size(), 1 + 2 * (30 + 30 + 10));
  EXPECT_THAT(
      rows, IsSupersetOf(
                {"COD,,time:0.75,,2,xgboost,train,2,2020-01-01T00:00:00,Weir,1,1.5,,",
                 "COD,,time:0.75,,2,ngboost,test,41,2020-02-09T00:00:00,Weir,40,39.5,37.5,41.5"}));
}

TEST(ShapCsv, UsesInputNamesOfTrialInputSet) {
  const auto rows = render_csv_lines(make_result_fixture(), "shap.csv");
  EXPECT_EQ(rows[0], key_headers + "class,row,input,value,shap");
  EXPECT_EQ(rows[1], "COD,,time:0.75,,2,xgboost,,32,(base),,10");
  EXPECT_EQ(rows[2], "COD,,time:0.75,,2,xgboost,,32,X1,30,5.375");
  EXPECT_EQ(rows[3], "COD,,time:0.75,,2,xgboost,,32,X2,30,16.125");
}

TEST(ShapCsv, UsesSelectedInputsAndIncludesFactors) {
  Result result = make_result_fixture();
  Trial& trial = result.analyses[0].trials[3];
  trial.inputs = {0, 2};
  trial.shap.factors = {std::vector(10, 1.5), std::vector(10, 2.1)};
  EXPECT_THAT(render_csv_lines(result, "shap.csv"),
              IsSupersetOf<std::string>({key_headers + "class,row,input,value,shap,factor",
                                         "COD,,time:0.75,,2,xgboost,,32,(base),,10,",
                                         "COD,,time:0.75,,2,xgboost,,32,X1,30,5.375,",
                                         "COD,,time:0.75,,2,ngboost,,32,(base),,10,10",
                                         "COD,,time:0.75,,2,ngboost,,32,X0,30,5.375,1.5"}));
}

TEST(ShapCsv, WritesACategoryByItsLabel) {
  Result result = make_result_fixture();
  result.analyses[0].inputs[1].categories.resize(40, "dry");
  result.analyses[0].trials[1].shap.values[0][1] = missing_value;
  EXPECT_THAT(render_csv_lines(result, "shap.csv"),
              IsSupersetOf({"COD,,time:0.75,,2,xgboost,,32,X1,dry,5.375",
                            "COD,,time:0.75,,2,xgboost,,33,X1,,5.375"}));
}

TEST(CsvFiles, EscapeSpreadsheetFormulas) {
  Result result = make_result_fixture();
  result.analyses[0].inputs[1].name = "=1+1";
  result.analyses[0].samples[0].station = "@SUM(A1)";
  EXPECT_THAT(render_csv_lines(result, "shap.csv"), Contains(HasSubstr(",'=1+1,")));
  EXPECT_THAT(render_csv_lines(result, "predictions.csv"), Contains(HasSubstr(",'@SUM(A1),")));
}

TEST(CsvFiles, WriteClassLabelsAlongsideRegressionTarget) {
  Result result = make_classification_fixture();
  result.analyses[0].classes.names[0] = "=1+1";
  result.analyses.push_back(make_result_fixture().analyses[0]);
  const std::string arsenic = "As,,stratified:0.75,,2,ngboost,";
  EXPECT_THAT(
      render_csv_lines(result, "predictions.csv"),
      IsSupersetOf<std::string>(
          {key_headers + "part,row,time,station,observed,predicted,lower,upper,probability:=1+1,"
                         "probability:medium,probability:high",
           arsenic + "test,33,,Weir,'=1+1,high,,,0.625,0.125,0.25",
           "COD,,time:0.75,,2,ngboost,test,32,2020-01-31T00:00:00,Weir,31,31.5,29.5,33.5,,,"}));
  EXPECT_THAT(render_csv_lines(result, "metrics.csv"),
              Contains(arsenic + "1,test,,likeliest,flagged,0.1"));
  EXPECT_THAT(render_csv_lines(result, "shap.csv"),
              Contains(HasSubstr(arsenic + "high,33,X1,31,-0.34657")));
}

}  // namespace
}  // namespace thalweg::study
