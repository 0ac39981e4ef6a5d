#include "analyses/study/report/files/result_json.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "analyses/study/report/classification_fixture.hpp"
#include "analyses/study/report/result_fixture.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace thalweg::study {
namespace {

TEST(ResultJson, SerializesResultWithMissingValuesAsNull) {
  const auto json = nlohmann::json::parse(render_output_file(make_result_fixture(), "result.json"));
  EXPECT_TRUE(render_output_file(make_result_fixture(), "result.json")
                  .starts_with(R"({"format":"thalweg result","format_version":2,)"));
  EXPECT_EQ(json.at("learners").at(0).at("parameters").at("max_depth"), "6");
  const auto& analysis = json.at("analyses").at(0);
  EXPECT_EQ(analysis.at("input_sets").dump(), "[[0,1,2],[1,2]]");
  EXPECT_EQ(analysis.at("samples").at("time").at(1), "2020-01-02T00:00:00");
  const auto& trial = analysis.at("trials").at(1);
  EXPECT_EQ(trial.at("scores").at("test").at("mae"), 1.5);
  EXPECT_TRUE(trial.at("predictions").at(0).at("lower").is_null());
  EXPECT_TRUE(analysis.at("samples").at("latitude").is_null());
  EXPECT_EQ(analysis.at("station_names").dump(), R"(["Weir"])");
  EXPECT_EQ(analysis.at("samples").at("station").at(39), 0);
  EXPECT_EQ(trial.at("shap").at("outputs").at(0).at("contributions").at(1).at(0), 16.125);
}

TEST(ResultJson, IncludesSelectionsTuningComparisonsAndSkippedGroups) {
  Result result = make_result_fixture();
  add_stations(result.analyses[0]);
  add_selection_and_tuning(result.analyses[0]);
  result.analyses[0].ablations = {{"probe", {1}, {{"test", "nse", 0.25}}}};
  result.analyses[0].trials[3].training_seconds = 1.5;
  result.skipped = {{"COD", "Ditch", "none", "It has 2 rows."}};
  const auto json = nlohmann::json::parse(render_output_file(result, "result.json"));
  const auto get_field = [&](const std::string& path) {
    return json.at(nlohmann::json::json_pointer("/analyses/0/" + path));
  };
  EXPECT_EQ(get_field("selections/1/ratings/0/folds_kept"), 4);
  EXPECT_EQ(get_field("trials/1/candidates/1/parameters/max_depth"), "7");
  EXPECT_EQ(get_field("trials/3/stations/1/scores/test/nse"), -4);
  EXPECT_EQ(get_field("trials/3/training_seconds"), 1.5);
  EXPECT_EQ(get_field("comparisons/0/skills/1/lower"), 0.6);
  EXPECT_EQ(get_field("restrictions/0/scores/test/nse"), 0.25);
  EXPECT_EQ(json.at("skipped").at(0).at("group"), "Ditch");
}

TEST(ResultJson, IncludesAssessmentFields) {
  Result result = make_result_fixture();
  make_network(result.analyses[0], {4, 0.02, -0.1, 0.1});
  add_validation(result.analyses[0], "other.csv", {20, 1, 0.7, {4, -0.3, -0.5, -0.1}});
  result.analyses[0].warnings = {{"short_record", "Training is short."}};
  const auto json = nlohmann::json::parse(write_result_json(evaluate_fixture(result)));
  const auto& analysis = json.at("analyses").at(0);
  const auto& verdict = analysis.at("verdict");
  EXPECT_EQ(verdict.at("skill_status"), "not_shown");
  EXPECT_EQ(verdict.at("naive_baseline"), 4);
  EXPECT_EQ(verdict.at("stations").at("better_count"), 2);
  EXPECT_EQ(verdict.at("validations").dump(),
            R"([{"has_failed":true,"part":"other.csv","status":"worse_than_baseline"}])");
  EXPECT_EQ(analysis.at("caution_codes").dump(), R"(["short_record"])");
  EXPECT_EQ(json.at("summary"),
            nlohmann::json::array({verdict.at("headline"), "Caution: Training is short."}));
}

TEST(ResultJson, HasConfusionMatricesOfEachLearnerAndCurvesOfTheBestTrial) {
  const auto json =
      nlohmann::json::parse(render_output_file(make_classification_fixture(), "result.json"));
  const auto& trials = json.at("analyses").at(0).at("trials");
  EXPECT_TRUE(trials.at(0).at("evaluation").is_null());
  const auto& other = trials.at(1).at("evaluation");
  EXPECT_EQ(other.at("confusion").at("test").at(0).dump(), "[[4,0,1],[0,1,1],[1,0,2]]");
  EXPECT_FALSE(other.contains("class_curves"));
  EXPECT_EQ(trials.at(3).at("evaluation").at("class_curves").at(2).at("precision").dump(),
            "[null,1.0,0.5,0.429,0.3]");
}

TEST(ResultJson, StoresScoresPerDecisionRule) {
  const auto analysis =
      nlohmann::json::parse(render_output_file(make_classification_fixture(), "result.json"))
          .at("analyses")
          .at(0);
  const auto& best_trial = analysis.at("trials").at(3);
  EXPECT_EQ(best_trial.at("scores").at("test").at("flagged"), 0.4);
  EXPECT_EQ(best_trial.at("scores_by_rule").at("likeliest").at("test").at("flagged"), 0.1);
  EXPECT_EQ(best_trial.at("shap").at("outputs").at(2).at("interactions").at(0).at(1), 0.5);
  EXPECT_EQ(best_trial.at("shap").at("values").at(1).at(0), 30);
  const Result result = make_classification_fixture();
  EXPECT_EQ(best_trial.at("predictions").back().at("probabilities").at(2).at(1),
            result.analyses[0].trials[3].predictions.back().probabilities.at(3 + 2));
  // ln(0.75) / 4
  EXPECT_EQ(best_trial.at("shap").at("outputs").at(2).at("contributions").at(0).at(0), -0.0719205);
  EXPECT_EQ(analysis.at("classes").at("thresholds").at(1), 10);
  EXPECT_EQ(analysis.at("breakdown").at("groups").at(1).at("class_counts").dump(), "[2,2,6]");
}

// Recursively collects field names. The keys inside the `keyed` objects are data, not fields.
void collect_field_names(const nlohmann::json& json, std::set<std::string>& fields) {
  const std::set<std::string> keyed{"scores",     "scores_by_rule", "predicted_by_rule",
                                    "parameters", "confusion",      "caution_arguments"};
  if (!json.is_structured()) return;
  for (const auto& [key, value] : json.items()) {
    if (json.is_object()) fields.insert(key);
    if (!keyed.contains(key)) collect_field_names(value, fields);
  }
}

// Detects a change of the stored format that the manual does not document.
TEST(ResultJson, HasExactlyTheDocumentedFields) {
  Result result = make_result_fixture();
  Analysis& analysis = result.analyses[0];
  add_stations(analysis);
  add_selection_and_tuning(analysis);
  add_validation(analysis, "other.csv");
  analysis.ablations = {{"probe"}};
  analysis.comparisons[0].largest_error = {32, 0.9};
  analysis.excluded_columns = {{"date", "it is a time"}};
  analysis.excluded_inputs = {{"TOC"}};
  analysis.grading = {.limit = water::Range{},
                      .sets = {{"Tw>=20", std::vector<bool>(analysis.samples.size())}}};
  result.analyses.push_back(make_classification_fixture().analyses[0]);
  result.skipped = {{}};
  std::set<std::string> written, documented;
  collect_field_names(nlohmann::json::parse(write_result_json(evaluate_fixture(result))), written);
  for (const std::string& line :
       split(platform::read_bytes(THALWEG_SOURCE_DIR "/docs/result-file.md"), '\n')) {
    if (!line.starts_with("| `")) continue;
    for (const std::string& name : split(split(line, '|').at(1), ','))
      documented.insert(name.substr(1, name.size() - 2));
  }
  EXPECT_THAT(written, testing::ContainerEq(documented));
}

TEST(ResultJson, ReplacesInvalidUtf8InFileName) {
  Result result = make_result_fixture();
  result.source = "r\xEDo.csv";
  EXPECT_EQ(nlohmann::json::parse(render_output_file(result, "result.json")).at("source"),
            "r\uFFFDo.csv");
}

}  // namespace
}  // namespace thalweg::study
