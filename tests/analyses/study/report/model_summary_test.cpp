#include "analyses/study/report/verdict/model_summary.hpp"

#include <gmock/gmock.h>

#include "analyses/study/report/result_fixture.hpp"
#include "base/measurement.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

document::ModelSummary make_first_summary(const Result& result) {
  const Result evaluated = evaluate_fixture(result);
  return make_model_summary(evaluated, evaluated.analyses[0]);
}

document::ModelSummary make_summary_with_test_score(std::string_view metric, double value) {
  Result result = make_result_fixture();
  set_score(result.analyses[0].trials[3].scores, "test", metric, value);
  return make_first_summary(result);
}

document::ModelSummary make_summary_with_skills(std::size_t best_baseline,
                                                const std::vector<Skill>& skills) {
  Result result = make_result_fixture();
  result.analyses[0].comparisons = {{"test", best_baseline, skills}};
  return make_first_summary(result);
}

TEST(ModelSummary, DescribesPerformanceComparisonsKeyInputsAndWarnings) {
  Result result = make_result_fixture();
  result.analyses[0].warnings = {{"short_record", "Training spans less than a year."}};
  const document::ModelSummary summary = make_first_summary(result);
  EXPECT_TRUE(summary.is_reliable);
  EXPECT_EQ(summary.headline, "The model estimates COD with an average error of 1.00 mg/L.");
  EXPECT_EQ(summary.scope, "");
  EXPECT_THAT(summary.performance,
              AllOf(HasSubstr("10 later samples"), HasSubstr("average is 35.5 mg/L"),
                    HasSubstr("75% of the variation"), HasSubstr("90% intervals hold 80%")));
  EXPECT_THAT(summary.comparison,
              AllOf(HasSubstr("NGBoost"), HasSubstr("2.00 mg/L against 8.00 mg/L"),
                    HasSubstr("75% lower (95% interval 60% to 85%)"),
                    HasSubstr("clearly beats every other model")));
  EXPECT_THAT(summary.key_inputs,
              AllOf(HasSubstr("X2 (75% of"), HasSubstr("X1 (25%)"), HasSubstr("association")));
  EXPECT_THAT(summary.warnings, AllOf(Contains("Training spans less than a year."),
                                      Not(Contains(HasSubstr("optimistic")))));
}

TEST(ModelSummary, ExplainsOrOmitsTechnicalTerms) {
  Result result = make_result_fixture();
  result.analyses[0].trials[3].model = "blend";
  result.learners.push_back({"blend", "Blend"});
  const document::ModelSummary summary = make_first_summary(result);
  EXPECT_THAT(summary.headline + summary.performance + summary.key_inputs + summary.generalization,
              Not(testing::ContainsRegex("SHAP|RMSE|MAE|[Bb]lend|Moriasi")));
  EXPECT_THAT(summary.comparison, AllOf(HasSubstr("blend (a weighted average of several models)"),
                                        HasSubstr("large misses counted more (RMSE)")));
}

TEST(ModelSummary, ReportsAnInconclusiveTestAsNotShown) {
  for (const Skill& skill : {Skill{4, 0.3, 0, 0.5},
                             {4, -0.2, -0.5, 0.1},
                             {4, -0.2, missing_value, missing_value},
                             {4, 0.3, missing_value, missing_value},
                             {4, missing_value, missing_value, missing_value}}) {
    const document::ModelSummary summary = make_summary_with_skills(4, {skill});
    EXPECT_FALSE(summary.is_reliable);
    EXPECT_THAT(summary.headline,
                AllOf(StartsWith("Skill is not shown"), HasSubstr("guessing the average")));
    EXPECT_THAT(summary.headline + summary.comparison, Not(HasSubstr("no skill")));
  }
  EXPECT_THAT(make_summary_with_skills(4, {{4, 0.03, -0.1, 0.2}}).comparison,
              HasSubstr("3% lower, which could be chance (95% interval 10% higher to 20% lower)"));
}

TEST(ModelSummary, ReportsNoSkillOnlyIfTheIntervalRulesOutAGain) {
  const document::ModelSummary summary = make_summary_with_skills(4, {{4, -0.2, -0.3, -0.1}});
  EXPECT_THAT(summary.headline, StartsWith("The model has no skill"));
  EXPECT_THAT(summary.comparison, HasSubstr("20% higher (95% interval 10% to 30%)"));
}

TEST(ModelSummary, RequiresBeatingEveryNaiveBaseline) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  analysis.trials.push_back({.input_set = 0, .model = "persistence", .is_baseline = true});
  analysis.comparisons[0].skills.push_back({6, 0.8, -0.1, 0.9});
  EXPECT_THAT(make_first_summary(result).headline,
              AllOf(StartsWith("Skill is not shown"), HasSubstr("repeating the previous sample")));
}

TEST(ModelSummary, LinearModelComparisonDoesNotAffectSkillStatus) {
  const document::ModelSummary tied =
      make_summary_with_skills(5, {{4, 0.7, 0.6, 0.8}, {5, 0.02, -0.1, 0.1}});
  EXPECT_TRUE(tied.is_reliable);
  EXPECT_THAT(tied.comparison, HasSubstr("advantage over a linear model is not shown"));
  EXPECT_THAT(make_summary_with_skills(5, {{4, 0.7, 0.6, 0.8}, {5, -0.5, -0.7, -0.003}}).comparison,
              HasSubstr("linear model does clearly better"));
  EXPECT_THAT(make_summary_with_skills(5, {{4, 0.03, -0.1, 0.1}, {5, 0.2, 0.1, 0.3}}).headline,
              StartsWith("Skill is not shown"));
}

TEST(ModelSummary, NamesTiedOrBetterLearners) {
  const Skill over_mean{4, 0.7, 0.6, 0.8};
  EXPECT_THAT(make_summary_with_skills(4, {{1, 0.1, -0.1, 0.2}, over_mean}).comparison,
              HasSubstr("cannot be told apart from XGBoost"));
  EXPECT_THAT(make_summary_with_skills(4, {{1, -0.2, -0.3, -0.1}, over_mean}).comparison,
              HasSubstr("XGBoost did clearly better"));
}

TEST(ModelSummary, EvaluatesNetworkPerStation) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  make_network(analysis, {4, 0.3, 0.2, 0.4});
  set_score(analysis.trials[3].stations[1].scores, "test", "nse", -0.2);
  set_score(analysis.trials[4].scores, "test", "nse", 0.7);
  const document::ModelSummary summary = make_first_summary(result);
  EXPECT_FALSE(summary.is_reliable);  // The pooled NSE is 0.75, and the median station's 0.3.
  EXPECT_THAT(summary.headline,
              AllOf(HasSubstr("only roughly"), HasSubstr("1.00 mg/L at the typical station"),
                    HasSubstr("each station’s average at 2 of 3 stations")));
  EXPECT_THAT(summary.performance, AllOf(HasSubstr("30% of the variation at the typical station"),
                                         HasSubstr("gives 75%; their averages alone give 70%")));
  EXPECT_THAT(summary.generalization,
              AllOf(HasSubstr("loses most at Ford."), HasSubstr("1 of the 2 stations")));

  make_network(analysis, {4, 0.02, -0.1, 0.1});
  EXPECT_THAT(make_first_summary(result).headline,
              StartsWith("Skill is not shown: station by station"));
}

TEST(ModelSummary, NamesThePartitionOfTheStationCountsAfterAValidation) {
  Result result = make_result_fixture();
  make_network(result.analyses[0], {4, 0.3, 0.2, 0.4});
  EXPECT_THAT(make_first_summary(result).generalization, StartsWith("It beats"));
  add_validation(result.analyses[0], "Mountain");
  add_validation(result.analyses[0], "Farmland");
  EXPECT_THAT(make_first_summary(result).generalization,
              AllOf(StartsWith("Skill is not shown on “Farmland”"),
                    HasSubstr(". On the test samples, it beats guessing each station’s average")));
}

TEST(ModelSummary, HeadlineReportsWorstFailedValidation) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  add_validation(analysis, "good.csv", {20, 1.1, 0.7, {4, 0.5, 0.4, 0.6}});
  add_validation(analysis, "bad.csv", {20, 3, 0.3, {4, 0.5, 0.4, 0.6}});
  add_validation(analysis, "worse.csv", {20, 9, 0.1, {4, 0.5, 0.4, 0.6}});
  const document::ModelSummary summary = make_first_summary(result);
  EXPECT_FALSE(summary.is_reliable);
  EXPECT_EQ(summary.headline,
            "The model fails on “worse.csv”: it is off by 9.00 mg/L on average there, against 1.00 "
            "mg/L in the test. It fails 2 of the 3 validations.");
  EXPECT_THAT(summary.generalization,
              AllOf(HasSubstr("fails on “bad.csv”"), HasSubstr("is shown on “good.csv”")));
}

TEST(ModelSummary, HeadlineReportsValidationStatus) {
  const Skill clear{4, 0.5, 0.4, 0.6};
  for (const auto& [options, expected] :
       std::vector<std::pair<ValidationFixtureOptions, std::string>>{
           {{20, 5, 0.8, clear}, "Skill is shown on “v”: it is off by 5.00 mg/L"},
           {{20, 1, 0.3, clear}, "Skill is shown on “v”"},
           {{20, 1, 0.7, {4, 0.1, -0.1, 0.3}}, "Skill is not shown on “v”"},
           {{4, 9, -5, {4, -1, -2, -0.5}}, "Skill is not shown on “v”"},
           {{20, 1, -0.5, clear}, "fails on “v”, where its errors are larger than the changes"},
           {{20, 1, 0.7, {4, -0.3, -0.5, -0.1}}, "fails on “v”, where it does worse than"}}) {
    Result result = make_result_fixture();
    add_validation(result.analyses[0], "v", options);
    EXPECT_THAT(make_first_summary(result).headline, HasSubstr(expected));
  }
}

TEST(ModelSummary, NamesASampleWithMostOfTheSquaredError) {
  Result result = make_result_fixture();
  // Of 10 errors with an MAE of 1 and an RMSE of 2, one is 6 and the others sum to 4.
  result.analyses[0].comparisons[0].largest_error = {32, 0.9};
  EXPECT_THAT(make_first_summary(result).warnings.front(),
              AllOf(HasSubstr("90% of the squared error"), HasSubstr("row 34 (2020-02-02, Weir)"),
                    HasSubstr("measured as 33.0 mg/L and estimated as 33.5 mg/L"),
                    HasSubstr("others are off by 0.444 mg/L")));
  set_score(result.analyses[0].trials[3].scores, "test", "nse", -0.1);
  EXPECT_THAT(make_first_summary(result).headline,
              AllOf(HasSubstr("one sample, in row 34"), Not(HasSubstr("does not follow"))));
  result.analyses[0].comparisons[0].largest_error.fraction = 0.5;
  EXPECT_THAT(make_first_summary(result).warnings, Not(Contains(HasSubstr("squared error"))));
}

TEST(ModelSummary, NamesRowFiltersAndCountsRowsWithoutValidations) {
  Result result = make_result_fixture();
  result.input_row_count = 500;
  result.analyses[0].row_filters = {"river=A", "date>=2020"};
  add_validation(result.analyses[0], "river=B", {.sample_count = 7});
  EXPECT_THAT(make_first_summary(result).scope,
              AllOf(HasSubstr("“river=A” and “date>=2020”"), HasSubstr("40 of the 500 rows")));
}

TEST(ModelSummary, CountsMissedExceedances) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  // The observed test values are 31 to 40.
  analysis.trials[3].predictions.back().predicted = {38, 0, 0, 0, 0, 0, 37, 0, 37, 38};
  analysis.grading.limit = water::Range{.upper = 37};
  EXPECT_THAT(make_first_summary(result).performance,
              HasSubstr("miss 2 of 3 samples in breach of the limit (at "
                        "most 37 mg/L), and raise 1 false alarm."));
  analysis.grading.limit = water::Range{.upper = 40};
  EXPECT_THAT(make_first_summary(result).performance, HasSubstr("None breaches the limit"));
}

TEST(ModelSummary, ReportsMissingUnit) {
  Result result = make_result_fixture();
  result.analyses[0].target.determinand = "COD";
  EXPECT_THAT(make_first_summary(result).performance, Not(HasSubstr("does not state")));
  result.analyses[0].target.unit.clear();
  EXPECT_THAT(make_first_summary(result).performance,
              HasSubstr("unit of COD, which the file does not state"));
}

TEST(ModelSummary, DescribesScoringOfCensoredResults) {
  Result result = make_result_fixture();
  EXPECT_THAT(make_first_summary(result).performance, Not(HasSubstr("counts as exact")));
  result.analyses[0].uses_censored_likelihood = true;
  EXPECT_THAT(make_first_summary(result).performance, HasSubstr("counts as exact"));
}

TEST(ModelSummary, OmitsBiasWhenMeanIsNegative) {
  Result result = make_result_fixture();
  result.analyses[0].trials[3].scores = {{"test", "rmse", 2}, {"test", "pbias", 20}};
  EXPECT_THAT(make_first_summary(result).performance, HasSubstr("20% too high"));
  for (Sample& sample : result.analyses[0].samples) sample.observed *= -1;
  EXPECT_THAT(make_first_summary(result).performance, Not(HasSubstr("too high")));
}

TEST(ModelSummary, ReportsAblationError) {
  Result result = make_result_fixture();
  result.analyses[0].ablations = {{"probe"}, {"sooner", {1}, {{"test", "mae", 6}}}};
  EXPECT_THAT(make_first_summary(result).generalization,
              AllOf(HasSubstr("No input is known to come from a probe"),
                    HasSubstr("sooner than COD, it is off by 6.00 mg/L")));
}

TEST(ModelSummary, UsesValidationWithoutTestPartition) {
  Result result = make_result_fixture({.has_test = false});
  result.analyses[0].comparisons.clear();
  add_validation(result.analyses[0], "other.csv");
  EXPECT_THAT(make_first_summary(result).performance, HasSubstr("1 sample of “other.csv”"));
  EXPECT_THAT(make_first_summary(result).headline, StartsWith("Skill is not shown"));
}

TEST(ModelSummary, IsUnreliableWithNegativeNseDespiteSkill) {
  const document::ModelSummary summary = make_summary_with_test_score("nse", -3);
  EXPECT_FALSE(summary.is_reliable);
  EXPECT_THAT(summary.headline, HasSubstr("does not follow the changes in COD"));
}

TEST(ModelSummary, HeadlineReportsRoughFit) {
  EXPECT_EQ(make_summary_with_test_score("nse", 0.15).headline,
            "The model estimates COD only roughly, with an average error of 1.00 mg/L.");
}

TEST(ModelSummary, OmitsDirectoryOfDataFile) {
  Result result = make_result_fixture();
  result.source = "/home/private/river.csv";
  EXPECT_THAT(render_output_file(result, "report.html"),
              AllOf(HasSubstr("river.csv"), Not(HasSubstr("/home/private"))));
}

TEST(ModelSummary, ShowsNoSkillOnAConstantTarget) {
  const document::ModelSummary summary = make_summary_with_test_score("nse", missing_value);
  EXPECT_FALSE(summary.is_reliable);
  EXPECT_THAT(summary.headline, HasSubstr("not shown: COD does not vary"));
  EXPECT_THAT(summary.performance, Not(HasSubstr("NSE")));
}

TEST(ModelSummary, WarnsThatSelectionScoreIsOptimistic) {
  EXPECT_THAT(
      make_first_summary(make_result_fixture({.fold_count = 0})).warnings,
      Contains("The test score chose the winner among 4 models, so that score is optimistic."));
  EXPECT_THAT(make_first_summary(make_result_fixture({.has_test = false})).warnings,
              Contains(HasSubstr("The cross-validation score chose the winner")));
}

TEST(ModelSummary, WarnsWhenCoverageUsesCalibrationSamples) {
  EXPECT_THAT(make_first_summary(make_result_fixture({.has_test = false})).performance,
              HasSubstr("no test"));
  EXPECT_THAT(make_first_summary(make_result_fixture()).performance, Not(HasSubstr("no test")));
}

TEST(ModelSummary, ReportsUnknownAccuracyWithoutHoldout) {
  const document::ModelSummary summary =
      make_first_summary(make_result_fixture({.has_test = false, .fold_count = 0}));
  EXPECT_FALSE(summary.is_reliable);
  EXPECT_THAT(summary.headline, HasSubstr("accuracy on new samples is unknown"));
}

}  // namespace
}  // namespace thalweg::study
