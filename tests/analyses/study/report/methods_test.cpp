#include "analyses/study/report/methods/methods.hpp"

#include <gmock/gmock.h>

#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "analyses/study/report/verdict/model_summary.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string render_methods_text(const Result& result) {
  const Result evaluated = evaluate_fixture(result);
  return join(write_methods(evaluated, evaluated.analyses[0]).paragraphs, "\n");
}

TEST(Methods, DescribeAndCiteOnlyStepsPerformed) {
  const Result result = make_result_fixture();
  EXPECT_THAT(
      render_methods_text(result),
      AllOf(HasSubstr("COD (mg/L) from 3 inputs (X0, X1 and X2), using 40 samples, taken between "
                      "2020-01-01 and 2020-02-09"),
            HasSubstr("earliest 30 samples trained the models, and the latest 10"),
            HasSubstr("5-fold forward-chaining cross-validation of the training samples was chosen "
                      "(NGBoost, set 2)"),
            HasSubstr("90% prediction intervals"), HasSubstr("of 10 held-out samples"),
            HasSubstr("association"),
            Not(ContainsRegex("tuned|selected|Missing|scaled|logarithm|calibrated|optimistic"))));
  EXPECT_THAT(write_methods(result, result.analyses[0]).references,
              ElementsAre(StartsWith("Carlstein"), StartsWith("Chen"), StartsWith("Duan, T."),
                          StartsWith("Gupta"), StartsWith("Lei"), StartsWith("Lundberg"),
                          StartsWith("Moon"), StartsWith("Nash")));
}

TEST(Methods, DescribeASplitInFileOrderAndGrossErrors) {
  Result result = make_result_fixture({.has_time = false});
  result.analyses[0].split = "order:0.75";
  result.analyses[0].warnings = {{"gross_error", "One value looks like a typing error."}};
  EXPECT_THAT(render_methods_text(result),
              AllOf(HasSubstr("order, the first 30 samples trained"), HasSubstr("forward-chaining"),
                    HasSubstr("recording error"), Not(HasSubstr("at random"))));
  EXPECT_THAT(render_output_file(result, "report.html"),
              AllOf(HasSubstr("tested on the last rows"), Not(HasSubstr("Split by group"))));
}

TEST(Methods, ReflectStudyOptions) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  add_selection_and_tuning(analysis);
  add_validation(analysis, "other.csv");
  analysis.split = "stratified:0.75";
  analysis.preprocessing = {"median", "native", "minmax", "log"};
  EXPECT_THAT(
      render_methods_text(result),
      AllOf(
          HasSubstr("at random, stratified on the target, into 30 for training and 10"),
          HasSubstr("took the training median"), HasSubstr("min–max scaled"),
          HasSubstr("(Duan 1983)"), HasSubstr("Another 1 sample (“other.csv”)"),
          HasSubstr(
              "Up to 2 inputs were selected by each of the F statistic and recursive elimination"),
          HasSubstr("XGBoost were tuned among up to 2 settings"), Not(HasSubstr("forward"))));
  EXPECT_THAT(
      render_methods_text(make_result_fixture({.fold_count = 0})),
      AllOf(
          HasSubstr(
              "on the test samples was chosen (NGBoost, set 2), so its score there is optimistic"),
          Not(ContainsRegex("cross-validation|out-of-fold"))));
  EXPECT_THAT(render_methods_text(make_classification_fixture()),
              AllOf(HasSubstr("medium (over 5 up to 10 µg/L)"), HasSubstr("calibrated"),
                    HasSubstr("kappa"), Not(ContainsRegex("RMSE|Nash|prediction intervals"))));
}

TEST(Methods, ReportRequestedSensitivity) {
  Result result = make_classification_fixture();
  result.analyses[0].classes.rule = "sensitivity";
  result.analyses[0].classes.sensitivity = 0.975;
  EXPECT_THAT(render_methods_text(result), HasSubstr("a sensitivity of 97.5%"));
}

TEST(Methods, CiteOnlyDocumentedPublications) {
  const std::string page = platform::read_bytes(THALWEG_SOURCE_DIR "/docs/methods.md");
  for (const ml::Publication& publication : list_publications()) {
    EXPECT_THAT(page, HasSubstr(std::string(publication.citation)));
    EXPECT_THAT(page, HasSubstr("\n- " + std::string(publication.reference) + "\n"))
        << publication.citation;
  }
}

TEST(Methods, ReportCensoringOutlierRemovalAndBlendPreference) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  analysis.uses_censored_likelihood = true;
  analysis.removed_outlier_count = 3;
  analysis.trials[3].predictions.front().sample_indices.resize(27);
  analysis.trials[0].model = analysis.trials[1].model = "blend";
  EXPECT_THAT(
      render_methods_text(result),
      AllOf(HasSubstr("target were fitted as intervals"), HasSubstr("Non-detects among the inputs"),
            HasSubstr("earliest 27 samples"), HasSubstr("removed another 3 samples from training"),
            HasSubstr("The blend was to be chosen unless")));
  EXPECT_THAT(render_methods_text(make_result_fixture()),
              Not(ContainsRegex("as intervals|outlying|blend")));
}

TEST(Methods, ListRelevantHyperparametersWithoutSentinelValues) {
  const auto list_settings = [](Result result) {
    result.learners = {{"catboost",
                        "CatBoost",
                        "",
                        {{"learning_rate", "none"}, {"rsm", "1"}, {"l2_leaf_reg", "7"}},
                        {"l2_leaf_reg"}},
                       {"adaboost",
                        "AdaBoost",
                        "",
                        {{"max_depth", "3,none"}, {"loss", "square"}},
                        {"max_depth", "loss"}}};
    return map_to_vector(make_learner_table(result).rows,
                         [](const document::TableBlock::Row& row) { return row.cells.back(); });
  };
  EXPECT_THAT(list_settings(make_result_fixture()),
              ElementsAre("learning_rate = automatic; l2_leaf_reg = 7",
                          "max_depth = 3 or unlimited; loss = square"));
  EXPECT_EQ(list_settings(make_classification_fixture()).back(), "max_depth = 3 or unlimited");
}

TEST(Collinearity, ReportsInputsCorrelatedInTrainingSamples) {
  Result result = make_result_fixture();
  add_readings(result.analyses[0]);
  std::vector<double>& x1 = result.analyses[0].measurements.values[2];
  for (int sample = 0; sample < 30; ++sample) x1[sample] = -sample * sample;
  // Only the first split stores readings.
  result.analyses.push_back(make_result_fixture().analyses[0]);
  result = evaluate_fixture(result);
  for (const Analysis& analysis : result.analyses)
    EXPECT_THAT(make_model_summary(result, analysis).key_inputs,
                HasSubstr("share the credit: X2 with X1."));
  for (int sample = 0; sample < 30; ++sample)
    result.analyses[0].measurements.values[2][sample] = sample % 3;
  result = evaluate_fixture(result);
  EXPECT_THAT(make_model_summary(result, result.analyses[0]).key_inputs, Not(HasSubstr("X2 with")));
}

}  // namespace
}  // namespace thalweg::study
