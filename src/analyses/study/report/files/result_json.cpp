#include "analyses/study/report/files/result_json.hpp"

#include <algorithm>
#include <map>

#include "analyses/study/report/files/evaluation_json.hpp"
#include "analyses/study/report/files/output_limits.hpp"
#include "analyses/study/report/files/record_json.hpp"
#include "analyses/study/report/files/verdict_json.hpp"
#include "analyses/study/report/verdict/study_summary.hpp"
#include "analyses/study/report/verdict/warnings.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/geometry.hpp"
#include "document/json.hpp"
#include "document/json_header.hpp"
#include "table/time.hpp"

namespace thalweg::study {

namespace {

constexpr int format_version = 2;

// Returns an array of `get_field(sample)`, or null if every item is null, false or NaN.
document::Json serialize_optional_column(const std::vector<Sample>& samples,
                                         const auto& get_field) {
  document::Json list = document::map_to_json_array(samples, get_field);
  const auto is_blank = [](const document::Json& item) {
    return item.is_null() || item == false || (item.is_number() && std::isnan(item.get<double>()));
  };
  return std::all_of(list.begin(), list.end(), is_blank) ? document::Json() : list;
}

// Stores the samples by column, with dictionary-encoded station names. One object per sample would
// be several times larger.
void add_samples(document::Json& json, const std::vector<Sample>& samples) {
  std::vector<std::string> names;
  std::map<std::string_view, std::size_t> station_indices;
  const auto serialize_station = [&](const Sample& sample) {
    if (sample.station.empty()) return document::Json();
    const auto [entry, is_new] = station_indices.try_emplace(sample.station, names.size());
    if (is_new) names.push_back(sample.station);
    return document::Json(entry->second);
  };
  const auto serialize_time = [](const Sample& sample) {
    return std::isnan(sample.time) ? document::Json()
                                   : document::Json(table::format_time(sample.time));
  };
  json["samples"] = {{"row", document::map_to_json_array(samples, &Sample::file_row)},
                     {"observed", document::map_to_json_array(samples, &Sample::observed)},
                     {"time", serialize_optional_column(samples, serialize_time)},
                     {"station", serialize_optional_column(samples, serialize_station)},
                     {"is_censored", serialize_optional_column(samples, &Sample::is_censored)},
                     {"longitude", serialize_optional_column(samples, &Sample::longitude)},
                     {"latitude", serialize_optional_column(samples, &Sample::latitude)}};
  json["station_names"] = names;
}

// Returns `values` rounded to 6 digits, or null if all are NaN. These arrays are most of the file;
// the CSV files have full precision.
document::Json serialize_rounded(const std::vector<double>& values) {
  const auto is_nan = [](double value) { return std::isnan(value); };
  return std::ranges::all_of(values, is_nan) ? document::Json()
                                             : document::Json(document::round_to_digits(values, 6));
}

document::Json serialize_predictions(const ClassificationInfo& classes,
                                     const Predictions& predictions) {
  const auto serialize_class_probabilities = [&](std::size_t class_index) {
    return serialize_rounded(
        map_to_vector(make_indices(predictions.sample_indices.size()), [&](std::size_t i) {
          return predictions.probabilities[i * classes.names.size() + class_index];
        }));
  };
  document::Json by_rule = document::Json::object();
  for (const std::size_t i : make_indices(predictions.labels_by_rule.size()))
    by_rule[classes.other_rules.at(i)] = predictions.labels_by_rule[i];
  return {{"part", predictions.partition},
          {"samples", predictions.sample_indices},
          {"predicted", serialize_rounded(predictions.predicted)},
          {"lower", serialize_rounded(predictions.lower)},
          {"upper", serialize_rounded(predictions.upper)},
          {"breach_probability", serialize_rounded(predictions.exceedance_probability)},
          {"probabilities", document::map_to_json_array(make_indices(classes.names.size()),
                                                        serialize_class_probabilities)},
          {"predicted_by_rule", by_rule}};
}

document::Json serialize_shap_output(const ShapValues& shap) {
  return {{"base", shap.base},
          {"standard_error", shap.standard_error},
          {"contributions", document::map_to_json_array(shap.contributions, serialize_rounded)},
          {"factors", document::map_to_json_array(shap.factors, serialize_rounded)},
          {"interactions", shap.interactions}};
}

// All classes share the same samples and input values, which are stored once.
document::Json serialize_shap_outputs(std::span<const ShapValues> outputs) {
  if (outputs.empty() || outputs.front().sample_indices.empty()) return {};
  const ShapValues& first = outputs.front();
  return {{"method", first.method},
          {"samples", first.sample_indices},
          {"values", first.values},
          {"censored", first.censored_indices},
          {"outputs", document::map_to_json_array(outputs, serialize_shap_output)}};
}

document::Json attach_scores(document::Json json, const std::vector<ml::Score>& scores) {
  json["scores"] = json["scores_by_rule"] = document::Json::object();
  for (const auto& [partition, metric, value, decision] : scores)
    (decision.empty() ? json["scores"] : json["scores_by_rule"][decision])[partition][metric] =
        value;
  return json;
}

document::Json serialize_parameters(const std::vector<ml::Parameter>& parameters) {
  document::Json by_name = document::Json::object();
  for (const auto& [name, value] : parameters) by_name[name] = value;
  return by_name;
}

document::Json serialize_tuning_result(const model_selection::TuningResult& candidate) {
  return {{"parameters", serialize_parameters(candidate.parameters)}, {"error", candidate.error}};
}

document::Json serialize_station_scores(const StationScores& station) {
  return attach_scores({{"station", station.station}, {"count", station.sample_count}},
                       station.scores);
}

document::Json serialize_ablation(const FeatureAblation& ablation) {
  return attach_scores({{"kind", ablation.kind}, {"inputs", ablation.inputs}}, ablation.scores);
}

document::Json serialize_trial(const OutputLimits& output_limits, const Analysis& analysis,
                               const Trial& trial) {
  const bool has_shap = output_limits.has_shap(analysis, trial);
  const auto serialize_partition = [&](const Predictions& predictions) {
    return serialize_predictions(analysis.classes, predictions);
  };
  return attach_scores(
      {{"model", trial.model},
       {"selector", trial.selector},
       {"input_set", trial.input_set},
       {"inputs", trial.inputs},
       {"is_baseline", trial.is_baseline},
       {"may_win", trial.is_selectable},
       {"is_best_of_model", trial.is_best_per_learner},
       {"predictions", document::map_to_json_array(
                           output_limits.select_predictions(analysis, trial), serialize_partition)},
       {"previews", document::map_to_json_array(trial.preview_predictions, serialize_partition)},
       {"shap", has_shap ? serialize_shap_outputs(get_shap_outputs(trial)) : document::Json()},
       {"example_shap", has_shap ? serialize_shap_outputs(trial.example_shap) : document::Json()},
       {"importances", document::map_to_json_array(trial.importances, serialize_importance)},
       {"candidates", document::map_to_json_array(trial.tuning_results, serialize_tuning_result)},
       {"stations", document::map_to_json_array(trial.stations, serialize_station_scores)},
       {"evaluation", serialize_evaluation(analysis, trial)},
       {"training_seconds", trial.training_seconds},
       {"test_seconds", trial.test_seconds}},
      trial.scores);
}

document::Json serialize_grading(const Grading& grading) {
  const auto serialize_set = [](const SampleSet& set) -> document::Json {
    return {{"name", set.name},
            {"samples", filter_to_vector(make_indices(set.is_member.size()),
                                         [&](std::size_t i) { return set.is_member[i]; })}};
  };
  return {{"grades", serialize_grades(grading.grades)},
          {"limit", grading.limit ? serialize_range(*grading.limit) : document::Json()},
          {"sets", document::map_to_json_array(grading.sets, serialize_set)}};
}

document::Json serialize_breakdown(const Breakdown& breakdown) {
  const auto serialize_group = [](const Breakdown::Group& group) -> document::Json {
    return {{"name", group.name},
            {"count", group.sample_count},
            {"class_counts", group.class_counts},
            {"summaries", document::map_to_json_array(group.summaries, serialize_summary)}};
  };
  return {{"column", breakdown.column},
          {"groups", document::map_to_json_array(breakdown.groups, serialize_group)}};
}

document::Json serialize_analysis_fields(const Result& result, const OutputLimits& output_limits,
                                         const Analysis& analysis) {
  const std::vector<Diagnostic> warnings = list_warnings(analysis);
  const auto to_trial_json = [&](const Trial& trial) {
    return serialize_trial(output_limits, analysis, trial);
  };
  document::Json json{
      {"target", serialize_variable(analysis.target)},
      {"group", analysis.group},
      {"split", analysis.split},
      {"horizon", analysis.horizon},
      {"folds", analysis.fold_count},
      {"inputs", document::map_to_json_array(analysis.inputs, serialize_variable)},
      {"left_out",
       document::map_to_json_array(analysis.excluded_columns, serialize_excluded_column)},
      {"excluded_inputs",
       document::map_to_json_array(analysis.excluded_inputs, serialize_excluded_input)},
      {"row_filters", analysis.row_filters},
      {"input_sets", analysis.input_sets},
      {"trials", document::map_to_json_array(analysis.trials, to_trial_json)},
      {"winner", analysis.best_trial},
      {"verdict", serialize_verdict(result, analysis)},
      {"notes", map_to_vector(analysis.notes, format_message)},
      {"cautions", document::map_to_json_array(warnings, format_message)},
      {"caution_arguments", document::map_to_json_array(warnings, &Diagnostic::arguments)},
      {"caution_codes", document::map_to_json_array(warnings, &Diagnostic::code)},
      {"validations", analysis.external_test_names},
      {"selections", document::map_to_json_array(analysis.selections, serialize_selection)},
      {"comparisons", document::map_to_json_array(analysis.comparisons, serialize_comparison)},
      {"restrictions", document::map_to_json_array(analysis.ablations, serialize_ablation)},
      {"classes", has_classes(analysis) ? serialize_classes(analysis.classes) : document::Json()},
      {"grading", serialize_grading(analysis.grading)},
      {"breakdown", serialize_breakdown(analysis.breakdown)},
      {"readings", serialize_readings(analysis.measurements)},
      {"preparation", serialize_preprocessing(analysis.preprocessing)},
      {"censored_as_intervals", analysis.uses_censored_likelihood},
      {"outliers_removed", analysis.removed_outlier_count},
      {"economies", map_to_vector(analysis.budget_notes, format_message)}};
  add_samples(json, analysis.samples);
  return json;
}

document::Json serialize_learner(const LearnerSummary& learner) {
  return {{"name", learner.name},
          {"title", learner.title},
          {"description", learner.description},
          {"parameters", serialize_parameters(learner.parameters)},
          {"changed", learner.changed_parameters}};
}

}  // namespace

std::string write_result_json(const Result& result) {
  const OutputLimits output_limits(result);
  // Each analysis is dumped to text immediately, because text takes far less memory than a JSON
  // tree.
  std::vector<std::string> analyses(result.analyses.size());
  parallel_for(analyses.size(), [&](std::size_t i) {
    analyses[i] =
        document::dump_json(serialize_analysis_fields(result, output_limits, result.analyses[i]));
  });
  const std::string study_fields = document::dump_json(
      {{"source", result.source},
       {"checksum", result.checksum},
       {"rows_read", result.input_row_count},
       {"notes", map_to_vector(result.notes, format_message)},
       {"summary", map_to_vector(summarize_study(result), format_message)},
       {"seed", result.seed},
       {"interval", result.interval_level},
       {"learners", document::map_to_json_array(result.learners, serialize_learner)},
       {"skipped", document::map_to_json_array(result.skipped, serialize_skipped)},
       {"unlisted", map_to_vector(output_limits.get_notes(), format_message)}});
  return fmt::format("{}{},\"analyses\":[{}]}}\n",
                     document::format_json_header("result", format_version),
                     study_fields.substr(1, study_fields.size() - 2), fmt::join(analyses, ","));
}

}  // namespace thalweg::study
