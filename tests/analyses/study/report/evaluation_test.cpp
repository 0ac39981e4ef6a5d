// Tests src/analyses/study/evaluation on the report's fixtures.
#include <gmock/gmock.h>

#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/files/result_json.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "analyses/study/result_queries.hpp"
#include "analyses/study/run/analysis_serialization.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

using testing::ElementsAre;

Analysis evaluate_first_analysis(const Result& result) {
  return evaluate_fixture(result).analyses[0];
}

TEST(Evaluation, GroupsErrorsBySeasonStationAndConcentration) {
  // The test samples span 2020-04-30 to 2020-06-08, with observed values 121 to 160.
  Result result = make_result_fixture({.sample_count = 160});
  std::vector<Sample>& samples = result.analyses[0].samples;
  for (int i = 120; i < 129; ++i) samples[i].station = i < 124 ? "Ford" : "Mill";
  for (int i = 130; i < 140; ++i) samples[i].observed = 1;
  const auto [seasons, ranges, stations] =
      evaluate_first_analysis(result).trials[3].evaluation.error_groups;
  EXPECT_THAT(map_to_vector(seasons, &ErrorGroup::name), ElementsAre("Mar–May", "Jun–Aug"));
  EXPECT_THAT(map_to_vector(seasons, &ErrorGroup::sample_count), ElementsAre(32, 8));
  EXPECT_THAT(map_to_vector(ranges, &ErrorGroup::sample_count), ElementsAre(10, 6, 8, 8, 8));
  EXPECT_THAT(map_to_vector(ranges, &ErrorGroup::max_observed), ElementsAre(1, 126, 144, 152, 160));
  ASSERT_THAT(map_to_vector(stations, &ErrorGroup::name), ElementsAre("Mill", "Weir"));
  // The five errors at Mill alternate between 0.5 and -0.5.
  EXPECT_DOUBLE_EQ(stations[0].bias, 0.1);
  EXPECT_DOUBLE_EQ(stations[0].rmse, 0.5);
}

TEST(Evaluation, StoresAConfusionMatrixPerRuleAndCurvesPerClass) {
  const Trial trial = evaluate_first_analysis(make_classification_fixture()).trials[3];
  EXPECT_THAT(get_evaluation(trial, "test").confusion_matrices,
              ElementsAre(ml::ConfusionMatrix{{4, 0, 1}, {0, 1, 1}, {1, 0, 2}},
                          ml::ConfusionMatrix{{5, 0, 0}, {2, 0, 0}, {2, 0, 1}}));
  EXPECT_THAT(
      map_to_vector(trial.evaluation.class_curves.at(2).roc, &ml::RocPoint::flagged_fraction),
      ElementsAre(0, 0.1, 0.4, 0.7, 1));
}

TEST(Evaluation, IsPreservedByAnalysisSerialization) {
  constexpr DiagnosticKind kind{"short_record", "Training spans {duration}."};
  Result result = make_result_fixture();
  make_network(result.analyses[0], {4, 0.3, 0.2, 0.4});
  result.analyses[0].grading = {{{35}, {"Poor", "Good"}}, water::Range{.upper = 37}};
  result.analyses[0].comparisons[0].largest_error = {32, 0.9};
  result.analyses[0].warnings = {make_diagnostic(kind, {{"duration", "30 days"}})};
  result = evaluate_fixture(result);
  const std::string expected = write_result_json(result);
  result.analyses[0] = deserialize_analysis(serialize_analysis({result.analyses[0]})).analysis;
  EXPECT_EQ(write_result_json(result), expected);
}

}  // namespace
}  // namespace thalweg::study
