#include "analyses/study/report/result_fixture.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "analyses/study/evaluation/evaluation.hpp"
#include "analyses/study/report/files/output_files.hpp"
#include "base/measurement.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"

namespace thalweg::study {
namespace {

constexpr double start_of_2020 = 1577836800, fixture_day_seconds = 86400;

std::vector<std::string> list_fixture_partitions(const ResultFixtureOptions& options) {
  std::vector<std::string> partitions{"train"};
  if (options.fold_count > 0) partitions.emplace_back("cv");
  if (options.has_test) partitions.emplace_back("test");
  return partitions;
}

Variable make_fixture_variable(const std::string& name) {
  return {name, "mg/L", {}, {{"all", 40, 1, 20.5, 40, 0.002, 11.69, 0.57, -0.25}}};
}

std::vector<ml::Score> make_fixture_scores(const ResultFixtureOptions& options, double rmse,
                                           bool has_interval) {
  std::vector<ml::Score> scores;
  for (const std::string& partition : list_fixture_partitions(options)) {
    scores.insert(scores.end(), {{partition, "rmse", rmse},
                                 {partition, "mae", rmse / 2},
                                 {partition, "nse", 0.75},
                                 {partition, "cvrmse", 10}});
    if (has_interval) scores.push_back({partition, "coverage", 0.8});
  }
  return scores;
}

Predictions make_fixture_predictions(const Analysis& analysis, const std::string& partition,
                                     double half_width) {
  Predictions predictions{partition};
  for (std::uint32_t i = 0; i < analysis.samples.size(); ++i) {
    if (analysis.samples[i].is_test != (partition == "test")) continue;
    const double predicted = analysis.samples[i].observed + (i % 2 == 0 ? 0.5 : -0.5);
    predictions.sample_indices.push_back(i);
    predictions.predicted.push_back(predicted);
    predictions.lower.push_back(predicted - half_width);
    predictions.upper.push_back(predicted + half_width);
  }
  return predictions;
}

// The second input contributes three quarters, the first a quarter, and any others nothing.
ShapValues make_fixture_shap(const Predictions& predictions, std::size_t input_count) {
  ShapValues shap{.method = "exact", .base = 10, .sample_indices = predictions.sample_indices};
  shap.values.assign(input_count,
                     {predictions.sample_indices.begin(), predictions.sample_indices.end()});
  shap.contributions.assign(input_count, std::vector<double>(predictions.sample_indices.size()));
  for (std::size_t i = 0; i < predictions.sample_indices.size(); ++i) {
    shap.contributions[0][i] = (predictions.predicted[i] - shap.base) * 0.25;
    shap.contributions[1][i] = (predictions.predicted[i] - shap.base) * 0.75;
  }
  return shap;
}

void add_trials(Analysis& analysis, const ResultFixtureOptions& options, const std::string& model,
                double rmse) {
  const bool has_interval = model == "ngboost";
  analysis.trials.push_back({"", 1, model, make_fixture_scores(options, rmse + 1, has_interval)});
  analysis.trials.back().inputs = analysis.input_sets[0];
  if (options.has_test && options.sample_count < 1000)
    analysis.trials.back().preview_predictions = {
        make_fixture_predictions(analysis, "train", missing_value),
        make_fixture_predictions(analysis, "test", missing_value)};
  Trial best{"", 2, model, make_fixture_scores(options, rmse, has_interval), true};
  for (const std::string& partition : list_fixture_partitions(options)) {
    best.predictions.push_back(
        make_fixture_predictions(analysis, partition, has_interval ? 2 : missing_value));
  }
  best.inputs = analysis.input_sets[1];
  best.shap = make_fixture_shap(best.predictions.back(), options.input_count - 1);
  analysis.trials.push_back(best);
}

void add_baselines(Analysis& analysis, const ResultFixtureOptions& options) {
  analysis.trials.push_back({.input_set = 0,
                             .model = "mean",
                             .scores = make_fixture_scores(options, 8, false),
                             .is_best_per_learner = true,
                             .is_baseline = true,
                             .is_selectable = false});
  analysis.trials.push_back({.input_set = 1,
                             .model = "linear",
                             .scores = make_fixture_scores(options, 10, false),
                             .is_baseline = true,
                             .is_selectable = false});
  if (!options.has_test && options.fold_count == 0) return;
  analysis.comparisons = {{list_fixture_partitions(options).back(),
                           4,
                           {{1, 1 / 3.0, 0.1, 0.5}, {4, 0.75, 0.6, 0.85}, {5, 0.8, 0.7, 0.9}}}};
}

Analysis make_analysis_fixture(const ResultFixtureOptions& options) {
  Analysis analysis{.target = make_fixture_variable("COD"),
                    .split = options.has_test ? "time:0.75" : "none"};
  analysis.fold_count = options.fold_count;
  for (std::size_t i = 0; i < options.input_count; ++i)
    analysis.inputs.push_back(make_fixture_variable("X" + std::to_string(i)));
  std::vector<std::size_t> all_inputs(options.input_count);
  std::iota(all_inputs.begin(), all_inputs.end(), 0);
  analysis.input_sets = {all_inputs, {all_inputs.begin() + 1, all_inputs.end()}};
  for (std::uint32_t i = 0; i < options.sample_count; ++i) {
    analysis.samples.push_back(
        {i + 2, options.has_time ? start_of_2020 + i * fixture_day_seconds : missing_value, "Weir",
         options.has_test && i >= options.sample_count * 3 / 4, i == 0, i + 1.0});
  }
  add_trials(analysis, options, "xgboost", 3);
  add_trials(analysis, options, "ngboost", 2);
  analysis.best_trial = 3;
  add_baselines(analysis, options);
  analysis.excluded_columns = {{"date", "it is a time"}};
  return analysis;
}

}  // namespace

Result make_result_fixture(const ResultFixtureOptions& options) {
  return {.source = "river.csv",
          .checksum = "0123",
          .input_row_count = options.sample_count,
          .seed = 0,
          .interval_level = 0.9,
          .learners = {{"xgboost", "XGBoost", "Boosted trees.", {{"max_depth", "6"}}},
                       {"ngboost", "NGBoost", "Boosted distributions.", {}},
                       {"mean", "Mean"},
                       {"linear", "Linear"}},
          .analyses = {make_analysis_fixture(options)}};
}

void add_stations(Analysis& analysis) {
  const auto make_station = [](const char* name, std::size_t sample_count, double rmse,
                               double nse) {
    return StationScores{name,
                         sample_count,
                         {{"test", "rmse", rmse}, {"test", "mae", rmse / 2}, {"test", "nse", nse}}};
  };
  analysis.trials[3].stations = {make_station("Weir", 9, 1, 0.8), make_station("Ford", 5, 3, -4),
                                 make_station("Spring", 4, 2, -9)};
  analysis.trials[4].stations = {make_station("Spring", 4, 8, -99), make_station("Ford", 5, 2, -1),
                                 make_station("Weir", 9, 4, 0)};
}

void make_network(Analysis& analysis, const Skill& skill) {
  add_stations(analysis);
  for (std::size_t i = 0; i < analysis.samples.size(); ++i)
    analysis.samples[i].station = analysis.trials[3].stations[i % 3].station;
  analysis.comparisons.front().station_skills = {skill};
}

void add_readings(Analysis& analysis) {
  SampledMeasurements& readings = analysis.measurements;
  readings.sample_indices.append_range(subsample(analysis.samples.size(), 3000));
  readings.values.assign(1 + analysis.inputs.size(),
                         {readings.sample_indices.begin(), readings.sample_indices.end()});
  readings.values[0] =
      map_to_vector(gather(analysis.samples, readings.sample_indices), &Sample::observed);
  for (double& value : readings.values[1]) value = std::fmod(value, 3);
  readings.censored_indices.resize(readings.values.size());
  readings.censored_indices[0] = {0};
}

void add_validation(Analysis& analysis, const std::string& name,
                    const ValidationFixtureOptions& options) {
  analysis.external_test_names.push_back(name);
  Predictions predictions{name};
  for (std::size_t i = 0; i < options.sample_count; ++i) {
    predictions.sample_indices.push_back(analysis.samples.size());
    analysis.samples.push_back({7, missing_value, "Far", true, false, 12});
  }
  predictions.predicted.assign(options.sample_count, 17);
  predictions.lower = predictions.upper = std::vector(options.sample_count, missing_value);
  for (Trial& trial : analysis.trials) {
    trial.scores.insert(
        trial.scores.end(),
        {{name, "rmse", 2 * options.mae}, {name, "mae", options.mae}, {name, "nse", options.nse}});
    if (!trial.predictions.empty()) trial.predictions.push_back(predictions);
  }
  analysis.comparisons.push_back({name, 4, {options.skill}});
}

void add_selection_and_tuning(Analysis& analysis) {
  analysis.trials[1].selector = "f_statistic";
  analysis.trials[3].selector = "rfe";
  analysis.selections = {{"f_statistic", 2, {{2, 60, true, 5}, {1, 20, true, 3}}},
                         {"rfe", 2, {{1, 0.9, true, 4}, {2, 0.1, false, 1}}}};
  analysis.trials[1].tuning_results = {{{{"max_depth", "3"}}, 2.5}, {{{"max_depth", "7"}}, 2.75}};
}

void set_score(std::vector<ml::Score>& scores, std::string_view partition, std::string_view metric,
               double value) {
  for (ml::Score& score : scores) {
    if (score.partition == partition && score.metric == metric) score.value = value;
  }
}

Result evaluate_fixture(Result result) {
  for (Analysis& analysis : result.analyses) evaluate_analysis(analysis);
  evaluate_collinearity(result);
  return result;
}

std::string render_output_file(const Result& result, std::string_view name) {
  for (const platform::OutputFile& file : render_output_files(evaluate_fixture(result))) {
    if (file.name == name) return file.bytes;
  }
  throw std::invalid_argument("no such output");
}

}  // namespace thalweg::study
