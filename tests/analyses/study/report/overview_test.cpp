#include <gmock/gmock.h>

#include "analyses/study/report/browser.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "analyses/study/report/verdict/study_summary.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Analysis make_analysis_with_split(const std::string& split, double nse) {
  Analysis analysis = make_result_fixture().analyses[0];
  analysis.split = split;
  analysis.is_repeat = split.contains('#');
  set_score(analysis.trials[3].scores, "test", "nse", nse);
  return analysis;
}

TEST(Overview, ExplainsWhyARandomSplitScoresHigher) {
  Result result = make_result_fixture();
  result.analyses = {make_analysis_with_split("random:0.75", 0.9),
                     make_analysis_with_split("time:0.75", 0.4)};
  for (int sample = 30; sample < 38; ++sample)
    result.analyses[0].samples[sample].time = result.analyses[0].samples[5].time;
  result.analyses[1].comparisons[0].skills[1].lower = -0.1;
  result.analyses[1].warnings = {{"short_record", "Training spans less than a year."}};
  const document::ModelSummary summary = make_study_summary(evaluate_fixture(result));
  EXPECT_EQ(
      summary.headline,
      "Of 2 analyses, the model clearly beats a simple guess in 1 and skill is not shown in 1.");
  // The observed values are 1 to 30 in training, and 31 to 40 in the test.
  EXPECT_THAT(
      summary.generalization,
      AllOf(HasSubstr("0.90 when split at random and 0.40 by time"),
            HasSubstr("80% of the test samples"),
            HasSubstr("15.5 mg/L (standard deviation 8.80 mg/L) in training and 35.5 mg/L")));
  EXPECT_THAT(summary.warnings, Contains(HasSubstr("time:0.75: Training spans")));
}

TEST(Overview, QuotesOneWarningPerCodeInSeverityOrder) {
  Result result = make_result_fixture();
  result.analyses = {make_analysis_with_split("random:0.8", 0.9),
                     make_analysis_with_split("random:0.7", 0.9)};
  result.analyses[0].warnings = {{"duplicate_rows", "3 of the 10 samples are duplicates."},
                                 {"narrow_intervals", "The intervals are too narrow."}};
  result.analyses[1].warnings = {{"duplicate_rows", "12 of the 200 samples are duplicates."}};
  EXPECT_THAT(
      make_study_summary(evaluate_fixture(result)).warnings,
      testing::ElementsAre(
          HasSubstr("random:0.8: 3 of the 10 samples are duplicates. (And 1 more like it.)"),
          HasSubstr("too narrow"), HasSubstr("Confirm with a measurement")));
}

TEST(Overview, GroupsWarningsByCodeNotByText) {
  Result result = make_result_fixture();
  result.analyses = {make_analysis_with_split("random:0.8", 0.9),
                     make_analysis_with_split("random:0.7", 0.9)};
  for (int i = 0; i < 6; ++i) {
    result.analyses[i % 2].warnings.push_back(
        {"code_" + std::to_string(i), "The split is random, with fault " + std::to_string(i)});
  }
  result.analyses[0].warnings.push_back({"code_0", "A second cell."});
  const std::vector<std::string> cautions = make_study_summary(evaluate_fixture(result)).warnings;
  for (int i = 0; i < 6; ++i)
    EXPECT_THAT(cautions, Contains(HasSubstr("fault " + std::to_string(i))));
  EXPECT_THAT(cautions, AllOf(Contains(HasSubstr("A second cell.")),
                              Not(Contains(HasSubstr("more like it")))));
}

TEST(Overview, HeadlineReportsFailedValidationAmongManyAnalyses) {
  Result result = make_result_fixture();
  result.analyses.assign(20, result.analyses[0]);
  result.analyses[17].group = "Ford";
  add_validation(result.analyses[17], "other.csv", {.sample_count = 20});
  const document::ModelSummary summary = make_study_summary(evaluate_fixture(result));
  EXPECT_EQ(summary.headline, "The model fails a validation in 1 of the 20 analyses.");
  EXPECT_THAT(summary.performance,
              testing::StartsWith("COD (mg/L), Ford: The model fails on “other.csv”"));
  EXPECT_THAT(map_to_vector(summarize_study(evaluate_fixture(result)), format_message),
              testing::ElementsAre(summary.headline, HasSubstr("Ford: The model fails")));
}

TEST(Overview, CountsInconclusiveValidationsInTheHeadline) {
  Result result = make_result_fixture();
  result.analyses.push_back(result.analyses[0]);
  EXPECT_TRUE(make_study_summary(evaluate_fixture(result)).is_reliable);
  add_validation(result.analyses[1], "other.csv");
  EXPECT_FALSE(make_study_summary(evaluate_fixture(result)).is_reliable);
  EXPECT_THAT(make_study_summary(evaluate_fixture(result)).headline,
              HasSubstr("on a validation is not shown in 1."));
}

TEST(Overview, WarnsOfSelectionBias) {
  Result result = make_result_fixture({.fold_count = 0});
  result.analyses.push_back(result.analyses[0]);
  EXPECT_THAT(make_study_summary(evaluate_fixture(result)).warnings.front(),
              HasSubstr("that score is optimistic"));
}

TEST(Overview, SummarisesRepeatsAndComparesRatiosAndSelectors) {
  Result result = make_result_fixture();
  result.analyses = {
      make_analysis_with_split("random:0.8#1", 0.6), make_analysis_with_split("random:0.8#2", 0.7),
      make_analysis_with_split("random:0.8#3", 0.8), make_analysis_with_split("random:0.5", 0.25)};
  result.analyses[1].comparisons[0].skills[1].lower = -0.1;
  for (Analysis& analysis : result.analyses) add_selection_and_tuning(analysis);
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.text, AllOf(HasSubstr("NGBoost\t0.700 ± 0.100\t0.250"),
                               HasSubstr("skill in 2 of 3"), HasSubstr("2 of the 4 are here")));
  EXPECT_THAT(page.charts.at(0).text, AllOf(HasSubstr("F statistic"), HasSubstr("XGBoost")));
}

TEST(Overview, ListsHundredsOfGroupsWithBoundedSize) {
  Result result = make_result_fixture();
  result.analyses.clear();
  for (int group = 0; group < 400; ++group) {
    result.analyses.push_back(make_analysis_with_split("time:0.75", 1 - group / 100.0));
    result.analyses.back().group = "Well " + std::to_string(group);
  }
  result.skipped = {{"COD", "<b>Ditch", "time:0.75", "It has 2 rows."}};
  EXPECT_LT(render_output_file(result, "report.html").size(), 2'000'000);
  const RenderedPage page = open_report(result);
  EXPECT_THAT(page.problems, IsEmpty());
  EXPECT_THAT(page.text,
              AllOf(HasSubstr("Well 399"), HasSubstr("<b>Ditch\ttime:0.75\tIt has 2 rows."),
                    HasSubstr("below zero in 299 of 400"), HasSubstr("12 of the 400 are here")));
  EXPECT_EQ(page.charts.at(0).marks.size(), 400);
  EXPECT_THAT(page.charts.at(0).text,
              AllOf(HasSubstr("below −1.00 (199 of"), Not(HasSubstr("Well"))));
  EXPECT_EQ(page.by_model.at(0).at("scatter").marks.size(), 10);
}

}  // namespace
}  // namespace thalweg::study
